import { apiUrlFor, connectGitHub, findToken, parseRemote } from '@agent-loop/github';
import { runProcess } from '@agent-loop/runtime';
import type { Context } from '../context.ts';
import type { ForgeKind } from './forge-kind.ts';

const GH_TIMEOUT_MS = 30_000;

export const github: ForgeKind = {
  names: ['github'],
  async findAccess(context, originUrl) {
    const remote = parseRemote(originUrl ?? '');
    const token = await findToken(context.env, () => ghAuthToken(context, remote?.host));
    return { token, apiUrl: apiUrlFor(context.env, remote) };
  },
  connect: connectGitHub,
};

async function ghAuthToken({ cwd, env }: Context, host: string | undefined): Promise<string | null> {
  const isEnterprise = host?.includes('.') && !host.includes('github.com');
  const args = ['auth', 'token', ...(host && isEnterprise ? ['--hostname', host] : [])];
  const result = await runProcess({ command: 'gh', args, cwd, env, timeoutMs: GH_TIMEOUT_MS });
  return result.exitCode === 0 ? result.stdout : null;
}
