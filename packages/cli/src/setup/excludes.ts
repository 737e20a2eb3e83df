import { appendFile, mkdir } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { git, readText, tryGit } from '@agent-loop/runtime';
import type { Changes } from './changes.ts';

const OWN_FOLDER = '.agent-loop/';

/** Keeps our files out of `git status`, without touching a tracked file. */
export async function excludeFromGit(changes: Changes, paths: string[]): Promise<void> {
  const options = { cwd: changes.root, env: changes.context.env };
  const wanted = [OWN_FOLDER, ...paths.filter((path) => !path.startsWith(OWN_FOLDER))];
  const ignored = await tryGit(['check-ignore', '--no-index', '-z', '--stdin'], {
    ...options,
    stdin: wanted.join('\0'),
  });
  const tracked = await git(['ls-files', '-z', '--', ...wanted.slice(1), `${OWN_FOLDER}role`], options);
  const file = resolve(changes.root, await git(['rev-parse', '--git-path', 'info/exclude'], options));
  const text = (await readText(file)) ?? '';
  const settled = [...ignored.stdout.split('\0'), ...tracked.split('\0'), ...text.split(/\r?\n/)];
  const missing = [...new Set(wanted)].filter((path) => !settled.includes(path));
  if (missing.length === 0) return;

  await changes.make(`add our files to ${changes.shown(file)}`, async () => {
    await mkdir(dirname(file), { recursive: true });
    await appendFile(file, `${text === '' || text.endsWith('\n') ? '' : '\n'}${missing.join('\n')}\n`);
  });
}
