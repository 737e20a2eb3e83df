import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { findProgram, readText, runProcess } from '@agent-loop/runtime';
import type { Context } from '../context.ts';
import type { Changes } from './changes.ts';
import { findHookFolders } from './pre-push.ts';

const TOOL = 'second-read';
const HOOKS = ['commit-msg', 'pre-push'];
const INSTALL_TIMEOUT_MS = 60_000;

/** second-read is an optional privacy check with hooks of its own. */
export async function installSecondReadHooks(changes: Changes): Promise<void> {
  const { root, context } = changes;
  const command = await findProgram(TOOL, context.env);
  if (command === null) return;
  const { active } = await findHookFolders(root, context.env);
  if ((await hooksMissingIn(active)).length === 0) return;
  await changes.make(`run ${TOOL} hooks install`, async () => {
    const args = ['hooks', 'install'];
    const result = await runProcess({
      command,
      args,
      cwd: root,
      env: context.env,
      timeoutMs: INSTALL_TIMEOUT_MS,
    });
    if (result.exitCode !== 0) changes.warn(`${TOOL} hooks install failed: ${result.output.trim()}`);
  });
}

/** One line for each of its guards that is not in force. Empty when it is not installed. */
export async function secondReadGaps({ env }: Context, root: string): Promise<string[]> {
  if ((await findProgram(TOOL, env)) === null) return [];
  const { active, usual } = await findHookFolders(root, env);
  const missingInUsual = await hooksMissingIn(usual);
  const gaps = (await hooksMissingIn(active)).map((hook) => {
    const state = missingInUsual.includes(hook) ? 'is missing' : 'is switched off by core.hooksPath';
    return `${TOOL}'s ${hook} hook ${state}: run \`${TOOL} hooks install\``;
  });

  const gh = await findProgram('gh', env);
  if (gh === null || !(gh.includes(TOOL) || (await mentionsTool(gh)))) {
    gaps.push(`${TOOL}'s gh shim is not first on PATH: run \`${TOOL} shim install\``);
  }
  const plugins = join(env.HOME ?? '', '.claude/plugins/installed_plugins.json');
  if ((await findProgram('claude', env)) !== null && !(await mentionsTool(plugins))) {
    gaps.push(`${TOOL}'s Claude Code plugin is missing: install it from inside Claude Code`);
  }
  return gaps;
}

async function hooksMissingIn(folder: string): Promise<string[]> {
  const files = await readdir(folder).catch((): string[] => []);
  const missing: string[] = [];
  for (const hook of HOOKS) {
    const parts = files.filter((file) => file === hook || file.startsWith(`${hook}.kept-`));
    const mentions = await Promise.all(parts.map((file) => mentionsTool(join(folder, file))));
    if (!mentions.includes(true)) missing.push(hook);
  }
  return missing;
}

async function mentionsTool(path: string): Promise<boolean> {
  return (await readText(path))?.includes(TOOL) ?? false;
}
