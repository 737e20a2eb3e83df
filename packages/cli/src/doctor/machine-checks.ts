import { join } from 'node:path';
import { DEFAULT_BRANCH_FILE } from '@agent-loop/core/guard';
import { type Adapter, type Config, findAdapter, oneLine } from '@agent-loop/core/internal';
import { checkGreptile as requireGreptile } from '@agent-loop/greptile';
import {
  findProgram,
  findTool,
  installedAdapters,
  probeTool,
  readText,
  runProcess,
  tryGit,
} from '@agent-loop/runtime';
import type { Context } from '../context.ts';
import { greptileOptions } from '../greploop/ports.ts';
import { adaptersSetUp, readRole } from '../setup/markers.ts';
import { findHookFolders, isOurHook } from '../setup/pre-push.ts';
import { type Diagnosis, diagnosis, failureOf } from './diagnosis.ts';
import { guardHookOf, guardProblem } from './guard-check.ts';

const TIMEOUT_MS = 60_000;

export async function checkAgents({ adapters, env }: Context, config: Config): Promise<Diagnosis[]> {
  const installed = await installedAdapters(adapters, env);
  const own = Object.values(config.agents).map((name) => findAdapter(adapters, name));
  const fallbacks = (config.fallbackAgents ?? []).map((name) => findAdapter(adapters, name));
  const named = [...(own.length > 0 ? own : installed), ...fallbacks];
  const wanted = [...new Map(named.map((adapter) => [adapter.name, adapter])).values()];
  if (wanted.length === 0) {
    const programs = adapters.flatMap(({ executable, forName }) => (forName ? [] : executable)).join(', ');
    return [
      diagnosis(
        'warn',
        'agents',
        `no agent tool is on PATH (looked for ${programs}); install one, or use --agent-command`,
      ),
    ];
  }
  const check = async (adapter: Adapter): Promise<Diagnosis> => {
    await probeTool(await findTool(adapter, env), { config, env });
    return diagnosis('ok', 'agents', `${adapter.name} is installed`);
  };
  return Promise.all(wanted.map((adapter) => check(adapter).catch((error) => failureOf('agents', error))));
}

/** Only `greploop` needs it, so nothing here is a failure. */
export async function checkGreptile(context: Context): Promise<Diagnosis[]> {
  if ((await findProgram('greptile', context.env)) === null) {
    return [diagnosis('skip', 'greptile', 'not on PATH; only greploop needs it: npm install -g greptile')];
  }
  return requireGreptile(greptileOptions(context, { root: context.cwd })).then(
    () => [diagnosis('ok', 'greptile', 'signed in')],
    (error: unknown) => [{ ...failureOf('greptile', error), state: 'warn' }],
  );
}

export async function checkIdentity({ env }: Context, root: string): Promise<Diagnosis[]> {
  const { exitCode } = await tryGit(['var', 'GIT_COMMITTER_IDENT'], { cwd: root, env });
  if (exitCode === 0) return [];
  return [
    diagnosis('FAIL', 'git', 'it has no name to commit with; set user.name and user.email with `git config`'),
  ];
}

export async function checkHooks(context: Context, root: string): Promise<Diagnosis[]> {
  const role = await readRole(root);
  const setUp = await adaptersSetUp(root, context.adapters);
  const tools = setUp.length === 0 && role ? await installedAdapters(context.adapters, context.env) : setUp;
  const guarded = tools.filter((adapter) => guardHookOf(adapter) !== null);
  if (guarded.length === 0) {
    return role
      ? [diagnosis('warn', 'guard', 'no tool has its hook; run `agent-loop setup --adapter NAME`')]
      : [diagnosis('skip', 'guard', 'this clone has no role; `agent-loop setup ROLE` gives it one')];
  }
  const found: Diagnosis[] = [];
  for (const adapter of guarded) {
    const problem = await guardProblem(context, root, adapter);
    const proof = `the ${adapter.name} hook refused a merge${role ? '' : ' (it applies once this clone has a role)'}`;
    if (problem === null) found.push(diagnosis('ok', 'guard', proof));
    else found.push(diagnosis(role ? 'FAIL' : 'warn', 'guard', `${adapter.name}: ${problem}`));
  }
  return found;
}

export async function checkPrePush(
  { env }: Context,
  root: string,
  defaultBranch?: string,
): Promise<Diagnosis[]> {
  if ((await readRole(root).catch(() => null)) === null) return [];
  const { active, obstacle } = await findHookFolders(root, env);
  const command = join(active, 'pre-push');
  if (!isOurHook(await readText(command))) {
    return obstacle === null
      ? [diagnosis('FAIL', 'pre-push', 'the hook is missing; run `agent-loop setup`')]
      : [diagnosis('warn', 'pre-push', `not installed: ${obstacle}; use a branch rule`)];
  }
  const branch = oneLine(defaultBranch ?? (await readText(join(root, DEFAULT_BRANCH_FILE))) ?? '').trim();
  const stdin = `HEAD 1 refs/heads/${branch} 0\n`;
  const result = await runProcess({ command, args: [], cwd: root, env, stdin, timeoutMs: TIMEOUT_MS });
  return result.exitCode === 1 && result.stderr.startsWith('agent-loop:')
    ? [diagnosis('ok', 'pre-push', `the hook refused a push to ${branch}`)]
    : [
        diagnosis(
          'FAIL',
          'pre-push',
          `a push to ${branch} would pass; delete ${command} and run \`agent-loop setup\``,
        ),
      ];
}
