import { randomUUID } from 'node:crypto';
import {
  type Config,
  type IssueAgendaOptions,
  mayCheckOut,
  type QueueScope,
  type Role,
  UsageError,
  whyUnapproved,
} from '@agent-loop/core/internal';
import { botFor } from '@agent-loop/review-bots';
import type { Context } from '../context.ts';
import { findRunner } from '../loop-ports.ts';
import { whyUnheard } from '../own-voice.ts';
import { requireCheckout, type Session } from '../session.ts';

/** Polling is conditional and so costs no quota. */
export const DEFAULT_INTERVAL_MS = 2000;

export interface IssueWork {
  config: Config;
  roles: readonly Role[];
  scope: QueueScope;
}

/** What the main job needs to know of this clone and its repository. */
export async function describeRun(
  context: Context,
  session: Session,
  { config, roles, scope }: IssueWork,
): Promise<Omit<IssueAgendaOptions, 'intervalMs' | 'isOneShot'>> {
  const runner = await findRunner(context, requireCheckout(session.checkout), roles.join(' '));
  const { defaultBranch } = await session.forge.repository();
  return {
    repo: session.repo,
    defaultBranch,
    runner,
    startId: randomUUID(),
    assess: session.assess,
    reviewBot: botFor,
    isContained: config.contain === true,
    config,
    scope,
  };
}

/** Says at the start what the operator would otherwise find out in the morning. */
export async function checkStart(
  { reporter }: Context,
  { forge, repo }: Session,
  { config, scope }: IssueWork,
): Promise<void> {
  const warn = (event: string, message: string, number?: number): void =>
    reporter.report({ level: 'warning', event, message, number });
  const unheard = await whyUnheard(forge, config);
  if (unheard !== null) throw new UsageError(unheard);
  const { isPrivate } = await forge.repository();
  if (!isPrivate)
    warn(
      'public-repository',
      `${repo} is public: anyone can read what the agents post, and can write text that you may pass on to them; see docs/threat-model.md`,
    );
  for (const number of scope.only ?? []) {
    const state = await forge.stateOf(number);
    if (state === null)
      throw new UsageError(`${repo} has no issue or pull request #${number}: check the number`);
    const pull = await forge.pull(number);
    const contribution = pull && !mayCheckOut(pull, config) ? await forge.snapshot(number) : null;
    const why = contribution && whyUnapproved(contribution, config);
    if (state === 'closed') warn('closed', 'is closed', number);
    else if (why) warn('untrusted', `is from a fork or an untrusted author: ${why}`, number);
  }
}
