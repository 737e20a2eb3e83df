import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { MERGE, ROLE_FILE } from '@agent-loop/core/guard';
import { type Adapter, type GuardHook, oneLine, UsageError } from '@agent-loop/core/internal';
import { findProgram, type ProcessResult, parseSettings, readText, runProcess } from '@agent-loop/runtime';
import type { Context } from '../context.ts';
import { pathOf } from '../setup/changes.ts';
import { adaptersSetUp } from '../setup/markers.ts';

const HOOK_TIMEOUT_MS = 60_000;

/**
 * For the start of a loop in an open agent. In a clone with a role it throws unless the guard works in the
 * calling tool. Where that cannot be told, it warns of each tool that was set up here and has no working guard.
 */
export async function checkGuard(context: Context, root: string): Promise<void> {
  if (!existsSync(join(root, ROLE_FILE))) return;
  const setUp = await adaptersSetUp(root, context.adapters);
  const callers = context.adapters.filter(({ openAgent }) => openAgent && context.env[openAgent.marker]);
  for (const adapter of callers.length > 0 ? callers : setUp) {
    const problem = await guardProblem(context, root, adapter);
    if (problem === null) continue;
    const message = `the guard is not working in ${adapter.name}: ${problem}`;
    if (callers.length > 0) throw new UsageError(message);
    context.printError(`⚠ ${message}`);
  }
}

export function guardHookOf(adapter: Adapter): GuardHook | null {
  return adapter.installation({ role: null, allowedCommands: [] }).guardHook;
}

/** Gives the installed hook a merge and a harmless command, as the tool would. Neither command is run. */
export async function guardProblem(context: Context, root: string, adapter: Adapter): Promise<string | null> {
  const hook = guardHookOf(adapter);
  if (hook === null) return null;
  const setup = `run \`agent-loop setup --adapter ${adapter.name}\``;
  const text = await readText(pathOf(hook, root, context));
  if (text === null) return `${hook.path} is missing; ${setup}`;
  let shell: string | null;
  try {
    shell = hook.commandIn(parseSettings(text));
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return `${hook.path} cannot be read, because ${error.message}; correct it and ${setup}`;
  }
  if (shell === null)
    return `its hook is missing or switched off in ${hook.path}; switch hooks on and ${setup}`;

  const [merge, harmless] = await inRoleClone(root, (cwd) =>
    Promise.all([
      feed(context, hook, shell, cwd, 'gh pr merge 1'),
      feed(context, hook, shell, cwd, 'git status'),
    ]),
  );
  if (merge.exitCode === 2 && merge.stderr.includes(MERGE) && harmless.exitCode === 0) return null;
  if ((await findProgram('agent-loop', context.env)) === null) {
    return 'its hook cannot find agent-loop on PATH; install it globally (docs/install.md)';
  }
  if (merge.exitCode === 0) return `its hook let a merge through; remove it from ${hook.path} and ${setup}`;
  const said = oneLine(harmless.stderr || merge.stderr).slice(0, 200);
  return `its hook crashes (${said}); install agent-loop again (docs/install.md)`;
}

function feed(
  { env }: Context,
  hook: GuardHook,
  shell: string,
  cwd: string,
  command: string,
): Promise<ProcessResult> {
  const call = { hook_event_name: hook.event, cwd, tool_name: hook.toolName, tool_input: { command } };
  return runProcess({ shell, cwd, env, stdin: JSON.stringify(call), timeoutMs: HOOK_TIMEOUT_MS });
}

/** The guard allows everything in a clone without a role, so there it is proved in a folder that has one. */
async function inRoleClone<Value>(root: string, use: (folder: string) => Promise<Value>): Promise<Value> {
  if (existsSync(join(root, ROLE_FILE))) return use(root);
  const folder = await mkdtemp(join(tmpdir(), 'agent-loop-doctor-'));
  try {
    await mkdir(dirname(join(folder, ROLE_FILE)));
    await writeFile(join(folder, ROLE_FILE), 'executor\n');
    return await use(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
