import { connectGitHub, findGitHubAccess, parseRemote } from '@agent-loop/github';
import { runProcess } from '@agent-loop/runtime';
import type { Context } from '../context.ts';
import type { ForgeKind } from './forge-kind.ts';

const GH_TIMEOUT_MS = 30_000;

export const github: ForgeKind = {
  findAccess: (context, originUrl) =>
    findGitHubAccess(context.env, parseRemote(originUrl ?? ''), (host) => ghAuthToken(context, host)),
  connect: connectGitHub,
};

/** Without a host, `gh` prints the token of whichever it prefers. */
async function ghAuthToken({ cwd, env }: Context, host: string | null): Promise<string | null> {
  const args = ['auth', 'token', ...(host === null ? [] : ['--hostname', host])];
  const result = await runProcess({ command: 'gh', args, cwd, env, timeoutMs: GH_TIMEOUT_MS });
  return result.exitCode === 0 ? result.stdout : null;
}
