import { createWriteStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { finished } from 'node:stream/promises';
import { makePrivateFolder, namesIn, removeAll, unlessMissing } from '../state/files.ts';

const LOGS_KEPT = 200;
const MAX_LOG_LENGTH = 10_000_000;
const LOG_NAME = /^\d+-[\da-f]{12}-[\dTZ-]+\.log$/;

export interface GateLog {
  name: string;
  write(text: string): void;
  /** A log that was cut gets this end of the output, where a failure usually is. */
  close(ending: string): Promise<void>;
}

export async function openGateLog(folder: string, pull: { number: number; head: string }): Promise<GateLog> {
  await makePrivateFolder(folder);
  await pruneLogs(folder);
  const name = `${pull.number}-${pull.head.slice(0, 12)}-${new Date().toISOString().replace(/[:.]/g, '-')}.log`;
  const file = createWriteStream(join(folder, name));
  // A full disk costs the log, not the result.
  const closed = finished(file).catch(() => {});
  let length = 0;
  return {
    name,
    write(text) {
      length += text.length;
      if (length <= MAX_LOG_LENGTH) file.write(text);
    },
    close(ending) {
      file.end(length > MAX_LOG_LENGTH ? `\n[the log is cut here; its end follows]\n${ending}` : '');
      return closed;
    },
  };
}

/** Leaves room for one more. */
async function pruneLogs(folder: string): Promise<void> {
  const paths = (await namesIn(folder))
    .filter((name) => LOG_NAME.test(name))
    .map((name) => join(folder, name));
  if (paths.length < LOGS_KEPT) return;
  const logs = await Promise.all(
    paths.map(async (path) => ({ path, at: (await unlessMissing(stat(path)))?.mtimeMs ?? 0 })),
  );
  logs.sort((left, right) => right.at - left.at);
  for (const { path } of logs.slice(LOGS_KEPT - 1)) await removeAll(path);
}
