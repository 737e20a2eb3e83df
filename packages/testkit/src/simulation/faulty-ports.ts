import { type Forge, type ForgeEffect, readMarker, type Store } from '@agent-loop/core/internal';
import type { Life } from './life.ts';
import { SECOND } from './timeline.ts';
import type { World } from './world.ts';

const MAX_STALENESS_MS = 5 * SECOND;
const LAGGING_READS = [
  'openIssues',
  'openPulls',
  'recentlyClosedPulls',
  'pullsFrom',
  'issue',
  'snapshot',
] as const;

/** The forge as one process sees it: slow, failing, and at times from a replica that lags. */
export function faultyForge(world: World, life: Life): Forge {
  const forge = world.repo.forge();
  const earlier = new Map<string, { at: number; answer: unknown }>();
  const lagging = LAGGING_READS.map((method) => {
    const read = async (argument?: never): Promise<unknown> => {
      const call = `${method}(${argument ?? ''})`;
      life.mayFail(`for ${call}`);
      let seen = earlier.get(call);
      if (seen && life.now() - seen.at <= MAX_STALENESS_MS && world.strikes('staleReads'))
        world.note(life.name, `reads a stale ${call}`);
      else seen = { at: life.now(), answer: await forge[method](argument as never) };
      earlier.set(call, seen);
      await life.travel(world.dice.between(20, 400));
      return seen.answer;
    };
    return [method, read];
  });
  return {
    ...forge,
    ...Object.fromEntries(lagging),
    resolveThread: (pull, thread) =>
      life.send(`resolves thread ${thread}`, () => world.repo.resolveThread(pull, thread)),
    async changes() {
      life.mayFail('for changes()');
      return forge.changes();
    },
    apply: (effect) =>
      life.send(describeEffect(effect), async () => {
        const outcome = await forge.apply(effect);
        if ('body' in effect) world.truth.notePost(effect.body);
        if (effect.type === 'merge' && outcome.kind === 'done')
          world.truth.noteBotsWord(effect.number, 'merged', life);
        return outcome;
      }),
  };
}

function describeEffect(effect: ForgeEffect): string {
  const text = 'body' in effect ? (readMarker(effect.body)?.text ?? effect.body).replace(/\s+/g, ' ') : '';
  const words = text.length > 110 ? `${text.slice(0, 40)} … ${text.slice(-70)}` : text;
  if (effect.type === 'comment' || effect.type === 'reply') return `posts on #${effect.number}: ${words}`;
  if (effect.type === 'edit-comment') return `edits ${effect.id}: ${words}`;
  if (effect.type === 'delete-comment') return `deletes comment ${effect.id}`;
  if (effect.type === 'add-label') return `labels #${effect.number} ${effect.label}`;
  if (effect.type === 'remove-label') return `takes ${effect.label} off #${effect.number}`;
  return effect.type === 'open-pull'
    ? `opens a pull request from ${effect.branch}`
    : `asks for ${effect.type}`;
}

/** The disk, whose writes are atomic. The process can die before each. */
export function mortalStore(store: Store, life: Life): Store {
  return {
    read: (key, format) => store.read(key, format),
    list: (prefix) => store.list(prefix),
    lock: (key) => store.lock(key),
    write: (key, format, value) =>
      life.mayDie(`before it stores its ${key[0]} record`).then(() => store.write(key, format, value)),
    delete: (key) => store.delete(key),
  };
}
