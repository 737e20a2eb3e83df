import { type Config, type Repository, readConfig } from '@agent-loop/core/internal';
import type { Context } from '../context.ts';
import { readCheckoutConfig, requireConfig, type Session } from '../session.ts';
import { missingLabels } from '../setup/labels.ts';
import { type Diagnosis, diagnosis } from './diagnosis.ts';

export const PUBLIC_WARNING =
  'this repository is public: anyone can write text that an agent reads. Set trusted-authors, and protect the default branch.';

export function checkRepository({ name, defaultBranch, isPrivate }: Repository): Diagnosis[] {
  const found = diagnosis('ok', 'repository', `${name}, default branch ${defaultBranch}`);
  return isPrivate ? [found] : [found, diagnosis('warn', 'repository', PUBLIC_WARNING)];
}

export async function checkToken({ forge }: Session, { name, canPush }: Repository): Promise<Diagnosis[]> {
  const login = await forge.viewer();
  const who = login ?? 'this token';
  if (canPush === false) {
    const fix = 'use a token that can write its contents, issues and pull requests';
    return [diagnosis('FAIL', 'token', `${who} cannot write to ${name}; ${fix}`)];
  }
  if (login === null) {
    const text = "it belongs to no user, so its posts are a bot's; use a personal access token";
    return [diagnosis('warn', 'token', text)];
  }
  if (canPush === null) return [diagnosis('warn', 'token', `GitHub does not say whether ${who} may write`)];
  return [diagnosis('ok', 'token', `${who} may write to ${name}`)];
}

/** The config that `run` would use. Throws what `run` would throw. */
export async function checkConfig(context: Context, session: Session): Promise<[Config, Diagnosis[]]> {
  const silent = { ...context, reporter: { report: (): void => {} } };
  const config = await requireConfig(silent, session);
  const isAbsent = (await readConfig(session.forge)).kind === 'absent';
  const found = [
    isAbsent
      ? diagnosis(
          'warn',
          'config',
          'AGENTS.md has no block, so the defaults apply; `agent-loop setup` offers one',
        )
      : diagnosis('ok', 'config', 'read from AGENTS.md on the default branch'),
  ];
  const local = await readCheckoutConfig(session.checkout);
  if ('problem' in local) found.push(diagnosis('FAIL', 'config', `in this clone, ${local.problem}`));

  const login = await session.forge.viewer();
  const trusted = config.trustedAuthors.map((name) => name.toLowerCase());
  if (login !== null && trusted.length > 0 && !trusted.includes(login.toLowerCase())) {
    found.push(
      diagnosis('FAIL', 'config', `the loop would not hear its own posts; add ${login} to trusted-authors`),
    );
  }
  return [config, found];
}

export async function checkLabels({ forge }: Session, config: Config): Promise<Diagnosis[]> {
  const missing = (await missingLabels(forge, config)).map(({ label }) => label);
  if (missing.length === 0) return [diagnosis('ok', 'labels', 'all there')];
  return [diagnosis('FAIL', 'labels', `missing ${missing.join(', ')}; run \`agent-loop setup\``)];
}
