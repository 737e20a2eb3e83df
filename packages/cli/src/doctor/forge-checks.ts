import { type Config, type Repository, readConfig } from '@agent-loop/core/internal';
import type { Context } from '../context.ts';
import { whyUnheard } from '../own-voice.ts';
import { compareWithOrigin } from '../right-repository.ts';
import { readCheckoutConfig, requireConfig, type Session } from '../session.ts';
import { missingLabels } from '../setup/labels.ts';
import { type Diagnosis, diagnosis } from './diagnosis.ts';

export const PUBLIC_WARNING =
  'this repository is public: anyone can write text that an agent reads. Set trusted-authors, and protect the default branch.';

export function checkRepository({ name, defaultBranch, isPrivate }: Repository): Diagnosis[] {
  const found = diagnosis('ok', 'repository', `${name}, default branch ${defaultBranch}`);
  return isPrivate ? [found] : [found, diagnosis('warn', 'repository', PUBLIC_WARNING)];
}

export async function checkOrigin(context: Context, session: Session): Promise<Diagnosis[]> {
  if (!session.checkout?.originUrl) return [];
  await compareWithOrigin(context, session);
  return [diagnosis('ok', 'origin', `has the commits of ${session.repo}`)];
}

export async function checkToken({ forge }: Session, { name, canPush }: Repository): Promise<Diagnosis[]> {
  const login = await forge.viewer();
  const who = login ?? 'this token';
  if (canPush === false) {
    const fix = 'use a token that can write its contents, issues and pull requests';
    return [diagnosis('FAIL', 'token', `${who} cannot write to ${name}; ${fix}`)];
  }
  const gaps = (await forge.tokenGaps?.()) ?? [];
  const found = gaps.map(({ text, isFatal }) => diagnosis(isFatal ? 'FAIL' : 'warn', 'token', text));
  if (gaps.some(({ isFatal }) => isFatal)) return found;
  if (login === null) return [diagnosis('ok', 'token', "an app's, so its posts are a bot's"), ...found];
  if (canPush === null)
    return [
      diagnosis('warn', 'token', `${forge.name ?? 'the forge'} does not say whether ${who} may write`),
      ...found,
    ];
  return [diagnosis('ok', 'token', `${who} may write to ${name}`), ...found];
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

  const unheard = await whyUnheard(session.forge, config);
  if (unheard !== null) found.push(diagnosis('FAIL', 'config', unheard));
  if (
    (await session.forge.viewer()) === null &&
    !config.trustedAuthors.some((name) => /\[bot\]$/i.test(name))
  ) {
    const text =
      "`run` hears its own posts only if trusted-authors names the app's login, which ends in [bot]";
    found.push(diagnosis('warn', 'config', text));
  }
  return [config, found];
}

export async function checkLabels({ forge }: Session, config: Config): Promise<Diagnosis[]> {
  const missing = (await missingLabels(forge, config)).map(({ label }) => label);
  if (missing.length === 0) return [diagnosis('ok', 'labels', 'all there')];
  return [diagnosis('FAIL', 'labels', `missing ${missing.join(', ')}; run \`agent-loop setup\``)];
}
