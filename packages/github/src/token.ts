import { UsageError } from '@agent-loop/core/internal';
import { checkedToken, type Environment } from '@agent-loop/rest';

/**
 * `GH_TOKEN`, then `GITHUB_TOKEN`, then what `gh auth token` prints. An Enterprise Server's own variables go first.
 * `ghAuthToken` resolves to null when `gh` is missing or signed out.
 */
export async function findToken(
  env: Environment,
  ghAuthToken: () => Promise<string | null>,
  isOwnServer = false,
): Promise<string> {
  const own = isOwnServer ? ['GH_ENTERPRISE_TOKEN', 'GITHUB_ENTERPRISE_TOKEN'] : [];
  for (const name of [...own, 'GH_TOKEN', 'GITHUB_TOKEN']) {
    const token = env[name]?.trim();
    if (token) return checkedToken(token, name);
  }
  const token = (await ghAuthToken())?.trim();
  if (token) return checkedToken(token, 'the output of `gh auth token`');
  throw new UsageError('no GitHub token: set GH_TOKEN, or sign in with `gh auth login`');
}
