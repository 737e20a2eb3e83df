import { existsSync, lstatSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { DEFAULT_BRANCH_FILE, ROLE_FILE } from '@agent-loop/core/guard';
import { type Environment, git, readText } from '@agent-loop/runtime';
import type { Changes } from './changes.ts';

const SIGNATURE = '# Written by `agent-loop setup`.';
const KEPT_HOOK = /pre-push\.kept-\d+/;

export interface HookFolders {
  /** Where git looks for hooks. */
  active: string;
  /** Where it would look without `core.hooksPath`. */
  usual: string;
  /** Why `pre-push` in the active folder is not ours to replace, if it is not. */
  obstacle: string | null;
}

export async function findHookFolders(root: string, env: Environment): Promise<HookFolders> {
  const options = { cwd: root, env };
  const paths = await git(['rev-parse', '--git-path', 'hooks', '--git-common-dir'], options);
  const [active = '', common = ''] = paths.split('\n').map((path) => resolve(root, path));
  const folders = { active, usual: join(common, 'hooks') };
  if (active.startsWith(`${common}/`)) return { ...folders, obstacle: null };
  if (!`${active}/`.startsWith(`${root}/`)) {
    return { ...folders, obstacle: `core.hooksPath names ${active}, which other repositories may share` };
  }
  const tracked = await git(['ls-files', '--', join(active, 'pre-push')], options);
  return {
    ...folders,
    obstacle: tracked === '' ? null : `core.hooksPath makes the tracked ${tracked} the hook`,
  };
}

export function isOurHook(text: string | null): boolean {
  return text?.includes(SIGNATURE) ?? false;
}

/** Returns the files that it has put into the working tree, relative to its top. */
export async function installPrePush(changes: Changes): Promise<string[]> {
  const { active, obstacle } = await findHookFolders(changes.root, changes.context.env);
  if (obstacle !== null) {
    changes.warn(
      `no pre-push hook was installed: ${obstacle}. Protect the default branch with a branch rule.`,
    );
    return [];
  }
  const hook = join(active, 'pre-push');
  const text = await readText(hook);
  let kept = isOurHook(text) ? text?.match(KEPT_HOOK)?.[0] : undefined;
  const isTheirs = !isOurHook(text) && lstatSync(hook, { throwIfNoEntry: false }) !== undefined;
  if (isTheirs) kept = unusedName(active);

  const keptPath = join(active, kept ?? '');
  const script = hookScript(kept ? await callOf(kept, isTheirs ? hook : keptPath) : '');
  if (isTheirs) {
    await changes.make(`keep your pre-push hook as ${changes.shown(keptPath)}, which ours runs`, () =>
      rename(hook, keptPath),
    );
  }
  await changes.write(hook, script, 0o755);
  const written = [hook, ...(kept ? [keptPath] : [])].map((path) => relative(changes.root, path));
  return written.filter((path) => !/^\.(git|\.)\//.test(path));
}

function unusedName(folder: string): string {
  let number = 1;
  while (existsSync(join(folder, `pre-push.kept-${number}`))) number++;
  return `pre-push.kept-${number}`;
}

/** Hook managers tell which hook runs from the script's own name, so a shell script is run under its old one. */
async function callOf(name: string, path: string): Promise<string> {
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  const shell = isLink
    ? undefined
    : /^#!(.*\b(?:ba|da)?sh(?: -[eux]+)?)\n/.exec((await readText(path)) ?? '')?.[1];
  const start = shell ? `${shell} -c '. "$(dirname "$0")/${name}"' "$0"` : '"$kept"';
  return `
kept="$(dirname "$0")/${name}"
[ -x "$kept" ] || exit 0
{ [ -z "$refs" ] || printf '%s\\n' "$refs"; } | ${start} "$@"
`;
}

/** Plain shell, so that it holds where agent-loop is not on PATH. */
function hookScript(callOfKeptHook: string): string {
  return `#!/bin/sh
${SIGNATURE} While this clone has a role, it refuses a push to the default branch.
refs=$(cat)
clone="$(git rev-parse --git-common-dir)/.."
if [ -f "$clone/${ROLE_FILE}" ] || [ -f ${ROLE_FILE} ]; then
  recorded=$(cat "$clone/${DEFAULT_BRANCH_FILE}" ${DEFAULT_BRANCH_FILE} 2>/dev/null)
  remote=$(git symbolic-ref --quiet refs/remotes/origin/HEAD)
  for branch in $recorded \${remote#refs/remotes/origin/}; do
    case $refs in *" refs/heads/$branch "*)
      echo "agent-loop: this clone has a role, so it may not push to the default branch ($branch). Open a pull request." >&2
      exit 1
    esac
  done
fi
${callOfKeptHook}`;
}
