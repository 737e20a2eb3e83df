import {
  type Clock,
  type Notification,
  type Notifier,
  type Reporter,
  type Store,
  terminalText,
} from '@agent-loop/core/internal';
import * as z from 'zod';
import type { Environment } from '../processes/run-process.ts';
import type { Channel, Failure } from './channel.ts';
import { channelsOf } from './channels.ts';

const RETRY_PAUSES_MS = [1000, 3000];
const LONGEST_PAUSE_MS = 30_000;
const KEEP_MS = 90 * 24 * 60 * 60_000;

/** The channels that are done with a notification: it was sent, or given up on and reported. */
const RECORD = { version: 1, schema: z.object({ at: z.number(), channels: z.array(z.string()) }) };
const FOLDER = 'notifications';

export interface NotifierOptions {
  env: Environment;
  store: Store;
  clock: Clock;
  reporter: Reporter;
}

/** Throws a `UsageError` for a wrong setting, so that it shows at the start and not overnight. */
export function createNotifier({ env, store, clock, reporter }: NotifierOptions): Notifier {
  const channels = channelsOf(env);
  let queue = Promise.resolve();
  let isPruned = false;

  function warn(message: string): void {
    reporter.report({ level: 'warning', event: 'notification-failed', message });
  }

  async function send(channel: Channel, notification: Notification): Promise<Failure | null> {
    let failure = await channel.send(notification);
    for (const pause of RETRY_PAUSES_MS) {
      if (failure === null || failure.isFinal) break;
      await clock.sleep(Math.min(failure.retryAfterMs ?? pause, LONGEST_PAUSE_MS));
      failure = await channel.send(notification);
    }
    return failure;
  }

  async function deliver(notification: Notification): Promise<void> {
    const key = [FOLDER, notification.id];
    const done = (await store.read(key, RECORD))?.channels ?? [];
    for (const channel of channels.filter(({ name }) => !done.includes(name))) {
      const failure = await send(channel, { ...notification, text: terminalText(notification.text) });
      if (failure) warn(`could not notify through ${channel.name} (${failure.problem}); check its setting`);
      // What may work later is tried again when the same event is next raised.
      if (failure && !failure.isFinal) continue;
      done.push(channel.name);
      await store.write(key, RECORD, { at: clock.now(), channels: done });
    }
    if (!isPruned) await prune();
  }

  async function prune(): Promise<void> {
    isPruned = true;
    for (const id of await store.list([FOLDER])) {
      const record = await store.read([FOLDER, id], RECORD);
      if (record && clock.now() - record.at > KEEP_MS) await store.delete([FOLDER, id]);
    }
  }

  return {
    notify(notification) {
      if (channels.length === 0) return queue;
      // One at a time, so that parallel turns cannot both send the same event.
      queue = queue
        .then(() => deliver(notification))
        .catch((error: Error) => warn(`could not notify: ${error.message}`));
      return queue;
    },
  };
}
