import { randomUUID } from 'node:crypto';
import {
  type Agents,
  type Config,
  configOf,
  type ForgePorts,
  hashText,
  type Role,
  type Runner,
  readConfig,
  type StoredFormat,
} from '@agent-loop/core/internal';
import { type Checkout, createProver, openSandbox, withoutModelKeys } from '@agent-loop/runtime';
import * as z from 'zod';
import type { Context } from './context.ts';
import { tellOfSlowSteps } from './drivers/slow-steps.ts';
import type { AgentFlags } from './options.ts';
import { rememberRepository } from './repositories.ts';
import { requireRightRepository } from './right-repository.ts';
import { requireCheckout, type Session } from './session.ts';

/** The ports of a loop that works on the forge. It throws when git could not commit here, or the sandbox does not hold. */
export async function openLoopPorts(
  context: Context,
  session: Session,
  options: { worktreeRoot?: string; commits?: boolean } = {},
): Promise<ForgePorts> {
  const { factories, env, home, signal, store, clock, reporter } = context;
  const { forge } = session;
  const secrets = [session.token];
  const checkout = requireCheckout(session.checkout);
  const { defaultBranch } = await forge.repository();
  await rememberRepository(context, { repo: session.repo, root: checkout.root });
  await requireRightRepository(context, session);
  const machine = {
    checkout,
    home,
    worktreeRoot: options.worktreeRoot,
    env: withoutModelKeys(context),
    defaultBranch,
    signal,
    reporter,
    secrets,
    sandbox: await openSandbox({ ...context, checkout, config: configOf(await readConfig(forge)) }),
  };
  const workspace = factories.workspace(machine);
  if (options.commits !== false) await workspace.checkIdentity();
  return tellOfSlowSteps({
    forge,
    workspace,
    prover: createProver(machine),
    store,
    clock,
    reporter,
    notifier: factories.notifier({ env, store, clock, reporter }),
    leakScanner: factories.leakScanner({ env, secrets }),
  });
}

/** The agents of these roles. It throws when one is not named or not installed. */
export function openAgents(
  context: Context,
  session: Session,
  flags: AgentFlags,
  config: Config,
  roles: readonly Role[],
): Promise<Agents> {
  const { adapters, env, home, signal, clock, reporter } = context;
  const credentials = { checkout: session.checkout ?? undefined, secrets: [session.token] };
  const { agent, agentCommand, fallback } = flags;
  return context.factories.agents({
    adapters,
    agent,
    agentCommand,
    fallback,
    config,
    roles,
    home,
    env,
    signal,
    clock,
    reporter,
    ...credentials,
  });
}

const RUNNER: StoredFormat<{ id: string }> = { version: 1, schema: z.object({ id: z.string() }) };

/** The same for every start with this purpose in this clone, which is how a restart resumes at once. */
export async function findRunner({ store }: Context, checkout: Checkout, purpose: string): Promise<Runner> {
  // A record for each runner, so that two first starts on one machine cannot overwrite each other's.
  const key = ['runners', checkout.root, purpose];
  const stored = await store.read(key, RUNNER);
  const id = stored?.id ?? hashText(randomUUID());
  if (!stored) await store.write(key, RUNNER, { id });
  return { id, clone: checkout.name };
}
