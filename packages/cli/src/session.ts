import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  type Assessment,
  type AssessOptions,
  assess,
  botReasonsFor,
  type Config,
  type ConfigReading,
  configOf,
  type Forge,
  type ForgeName,
  type Moment,
  type PullSnapshot,
  parseConfig,
  readConfig,
  UsageError,
} from '@agent-loop/core/internal';
import { parseRemote } from '@agent-loop/github';
import { botFor } from '@agent-loop/review-bots';
import { type Checkout, findCheckout } from '@agent-loop/runtime';
import type { Context } from './context.ts';
import { findForge } from './forges/index.ts';

/** A command's connection to one repository. Opening it sends the token nowhere. */
export interface Session {
  /** `owner/repo`. */
  repo: string;
  /** Null outside a working copy. */
  checkout: Checkout | null;
  forge: Forge;
  forgeName: ForgeName;
  token: string;
  apiUrl: string;
  /** Readiness now. Every command goes through this, so that none can disagree with another. */
  assess(snapshot: PullSnapshot, reading: ConfigReading, options?: AssessOptions): Assessment;
}

export async function openSession(context: Context, flags: { repo?: string }): Promise<Session> {
  const checkout = await findCheckout(context.cwd, context.env);
  const originUrl = checkout?.originUrl ?? null;
  const local = await readCheckoutConfig(checkout);
  const repo = flags.repo?.trim() ?? findRepo(local, originUrl);
  const access = await findForge(context, 'config' in local ? local.config.forge : undefined, originUrl);
  const { clock, reporter } = context;
  const cacheFolder = join(context.home, 'cache');
  const forge = context.factories.forge({ ...access, repo, cacheFolder, clock, reporter });
  return {
    repo,
    checkout,
    forge,
    forgeName: access.forge,
    token: access.token,
    apiUrl: access.apiUrl,
    assess: (snapshot, reading, options) =>
      assessAt({ now: forge.now(), gaps: clock.gaps() }, snapshot, reading, options),
  };
}

/** Readiness with the review bot's reasons. A saved snapshot is replayed through this too. */
export function assessAt(
  moment: Moment,
  snapshot: PullSnapshot,
  reading: ConfigReading,
  options?: AssessOptions,
): Assessment {
  const botReasons =
    'config' in reading ? botReasonsFor(botFor(reading.config), snapshot, reading, moment) : [];
  return assess(snapshot, reading, moment.now, { gaps: moment.gaps, botReasons, ...options });
}

function findRepo(local: ConfigReading, originUrl: string | null): string {
  const repo = ('config' in local ? local.config.repo : null) ?? parseRemote(originUrl ?? '')?.repo;
  if (repo) return repo;
  if ('problem' in local) throw new UsageError(local.problem);
  throw new UsageError(
    'no repository: run this in a clone whose origin is on your forge, or pass --repo OWNER/REPO',
  );
}

/** The block as the user's own working copy has it. Only the default branch's steers work on the forge. */
export async function readCheckoutConfig(checkout: Checkout | null): Promise<ConfigReading> {
  if (checkout === null) return parseConfig(null);
  try {
    return parseConfig(await readFile(join(checkout.root, 'AGENTS.md'), 'utf8'));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code === 'ENOENT'
      ? parseConfig(null)
      : { kind: 'unreadable', problem: `cannot read AGENTS.md (${code})` };
  }
}

/** For a command that acts: the default branch's config, or an error that says what to fix. */
export async function requireConfig(context: Context, session: Session): Promise<Config> {
  return acceptConfig(context, session, await readConfig(session.forge));
}

export async function acceptConfig(
  context: Context,
  session: Session,
  reading: ConfigReading,
): Promise<Config> {
  const config = configOf(reading);
  if (reading.kind === 'read') return config;
  if ((await readCheckoutConfig(session.checkout)).kind !== 'absent') {
    throw new UsageError(
      'the Agent loop block in AGENTS.md is not pushed yet: commit it and push it to the default branch',
    );
  }
  const message =
    'no "## Agent loop" block in AGENTS.md, so the defaults apply; `agent-loop setup` offers one';
  context.reporter.report({ level: 'info', event: 'no-config', message });
  return config;
}

export function requireCheckout(checkout: Checkout | null): Checkout {
  if (checkout === null)
    throw new UsageError('not in a git repository: run this in a clone of your repository');
  if (checkout.originUrl === null)
    throw new UsageError('this clone has no remote named origin: add one with `git remote add origin URL`');
  return checkout;
}
