import { type Config, DEFAULT_CONFIG, OutsideCallError } from '@agent-loop/core/internal';
import { findCheckout } from '@agent-loop/runtime';
import type { Context } from '../context.ts';
import { checkReviewBots } from '../review-bots/check-bots.ts';
import { openSession, readCheckoutConfig, requireCheckout } from '../session.ts';
import { secondReadGaps } from '../setup/second-read.ts';
import { attempt, type Diagnosis, diagnosis, failureOf } from './diagnosis.ts';
import { checkConfig, checkLabels, checkOrigin, checkRepository, checkToken } from './forge-checks.ts';
import { checkAgents, checkGreptile, checkHooks, checkIdentity, checkPrePush } from './machine-checks.ts';
import { checkContainment, checkWorktrees } from './workspace-checks.ts';

/** What the checks of the machine can use, as far as the forge gave it. */
interface ForgeFindings {
  config?: Config;
  defaultBranch?: string;
}

/** Runs every check that can be run, and writes nothing to the forge. */
export async function* examine(context: Context, flags: { repo?: string }): AsyncGenerator<Diagnosis> {
  const { config, defaultBranch } = yield* examineForge(context, flags);
  const checkout = await findCheckout(context.cwd, context.env);
  const local = await readCheckoutConfig(checkout);
  const settings = config ?? ('config' in local ? local.config : DEFAULT_CONFIG);
  yield* await attempt('agents', () => checkAgents(context, settings));
  yield* await checkGreptile(context);
  yield* await attempt('git', () => checkIdentity(context, requireCheckout(checkout).root));
  if (checkout === null) return;

  const { root } = checkout;
  yield* await attempt('git', () => checkWorktrees(context, checkout));
  yield* await attempt('contain', () => checkContainment(context, checkout, settings));
  yield* await attempt('guard', () => checkHooks(context, root));
  yield* await attempt('pre-push', () => checkPrePush(context, root, defaultBranch));
  for (const gap of await secondReadGaps(context, root)) yield diagnosis('warn', 'privacy', gap);
}

async function* examineForge(
  context: Context,
  flags: { repo?: string },
): AsyncGenerator<Diagnosis, ForgeFindings> {
  const found: ForgeFindings = {};
  let subject = 'forge';
  try {
    const session = await openSession(context, flags);
    subject = 'repository';
    const repository = await session.forge.repository();
    found.defaultBranch = repository.defaultBranch;
    yield* checkRepository(repository);
    yield* await attempt('origin', () => checkOrigin(context, session));
    yield* await attempt('token', () => checkToken(session, repository));

    subject = 'config';
    const [config, diagnoses] = await checkConfig(context, session);
    found.config = config;
    yield* diagnoses;
    yield* await attempt('labels', () => checkLabels(session, config));
    yield* await attempt('review-bot', () => checkReviewBots(session.forge, config));
  } catch (error) {
    yield failureOf(
      error instanceof OutsideCallError && error.failure === 'credentials' ? 'token' : subject,
      error,
    );
    yield diagnosis('skip', subject === 'config' ? 'labels' : 'config, labels', 'fix the above first');
  }
  return found;
}
