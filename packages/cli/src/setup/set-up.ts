import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_BRANCH_FILE, ROLE_FILE } from '@agent-loop/core/guard';
import {
  type Adapter,
  allowedCommands,
  type Config,
  configOf,
  findAdapter,
  type Installation,
  parseConfig,
  type Role,
  readConfig,
  UsageError,
} from '@agent-loop/core/internal';
import { findCheckout, installedAdapters } from '@agent-loop/runtime';
import { containmentProblem } from '../containment.ts';
import type { Context } from '../context.ts';
import { PUBLIC_WARNING } from '../doctor/forge-checks.ts';
import { checkReviewBots } from '../review-bots/check-bots.ts';
import { compareWithOrigin } from '../right-repository.ts';
import { openSession, readCheckoutConfig, requireCheckout } from '../session.ts';
import { installWorkflow } from './actions.ts';
import { installAdapter } from './adapter-files.ts';
import { Changes } from './changes.ts';
import { offerBlock, proposeBlock } from './config-block.ts';
import { excludeFromGit } from './excludes.ts';
import { missingLabels } from './labels.ts';
import { ADAPTERS_FILE, adaptersSetUp, readRole } from './markers.ts';
import { installPrePush } from './pre-push.ts';
import { installSecondReadHooks, secondReadGaps } from './second-read.ts';

export interface SetupRequest {
  /** `operator` takes the clone's role away. Without any, the clone keeps what it has. */
  role?: Role | 'operator';
  adapter: string[];
  repo?: string;
  actions?: boolean;
  dryRun?: boolean;
}

export async function setUp(context: Context, request: SetupRequest): Promise<void> {
  const named = request.adapter.map((name) => findAdapter(context.adapters, name));
  const session = await openSession(context, request).catch((error: unknown) => {
    if (error instanceof UsageError && !request.role && !request.actions) return error;
    throw error;
  });
  if (session instanceof UsageError) return setUpWithoutForge(context, request, named, session);
  if (request.actions && session.forgeName !== 'github')
    throw new UsageError(
      'the workflow of --actions is for GitHub: leave the flag out, and run the loop as a service',
    );
  const { root } = requireCheckout(session.checkout);
  const role = request.role === 'operator' ? null : (request.role ?? (await readRole(root)));
  const repository = await session.forge.repository();
  // The working copy's block goes first: it is the one that the user is writing.
  const local = await readCheckoutConfig(session.checkout);
  const reading = local.kind === 'absent' ? await readConfig(session.forge) : local;
  let config = configOf(reading);
  const adapters = await findAdapters(context, root, config, named);

  const changes = new Changes(context, root, request.dryRun ?? false);
  context.print(`${repository.name}, ${role ? `as ${role}` : 'with no role'}`);
  if (!repository.isPrivate) changes.warn(PUBLIC_WARNING);
  if (adapters.length === 0) {
    const names = context.adapters.map(({ name }) => name).join(', ');
    changes.warn(
      `found no agent tool on PATH, so no skills or hook were installed. Pass --adapter: ${names}`,
    );
  }
  let hasBlock = reading.kind !== 'absent';
  if (!hasBlock) {
    const canContain = (await containmentProblem(context)) === null;
    const block = await proposeBlock(session, repository, root, adapters[0]?.name, canContain);
    hasBlock = await offerBlock(changes, block);
    if (hasBlock) config = configOf(parseConfig(block));
  } else for (const { text } of await checkReviewBots(session.forge, config)) changes.warn(text);

  const notes = await setUpClone(changes, {
    role,
    adapters,
    config,
    defaultBranch: repository.defaultBranch,
  });
  if (request.actions) {
    const plan = { config, defaultBranch: repository.defaultBranch };
    notes.push(
      ...(await installWorkflow(changes, { ...plan, adapters: runnerAdapters(context, config, adapters) })),
    );
  }
  const labels = await missingLabels(session.forge, config);
  if (labels.length > 0) await compareWithOrigin(context, session);
  for (const effect of labels) {
    await changes.make(`create the label ${effect.label}`, () => session.forge.apply(effect));
  }
  if (config.pickLabel)
    notes.push(`Only issues with the label ${config.pickLabel} are picked, and those that you name.`);
  if (changes.count === 0) context.print('Nothing to change.');
  const start = role
    ? `this role's skill in your agent, or \`agent-loop run --role ${role}\``
    : '`agent-loop run`';
  if (!hasBlock)
    notes.push('Until the block is pushed, `agent-loop run` takes every issue and runs no gates.');
  context.print(['', ...notes, `Check it all with \`agent-loop doctor\`; start with ${start}.`].join('\n'));
}

/** `greploop` needs no forge, so its skill is installed without one. */
async function setUpWithoutForge(
  context: Context,
  request: SetupRequest,
  named: Adapter[],
  problem: UsageError,
): Promise<void> {
  const checkout = await findCheckout(context.cwd, context.env);
  if (checkout === null || (await readRole(checkout.root)) !== null) throw problem;
  const config = configOf(await readCheckoutConfig(checkout));
  const adapters = await findAdapters(context, checkout.root, config, named);
  if (adapters.length === 0) throw problem;
  const changes = new Changes(context, checkout.root, request.dryRun ?? false);
  const notes = await setUpClone(changes, { role: null, adapters, config, defaultBranch: '' });
  context.print(['', ...notes].join('\n'));
  throw new UsageError(`${problem.message}. Until then only greploop works; for the rest, run setup again`);
}

function configuredAdapters(context: Context, config: Config): Adapter[] {
  const names = Object.values(config.agents);
  return context.adapters.filter(({ name, aliases = [] }) =>
    [name, ...aliases].some((one) => names.includes(one)),
  );
}

async function findAdapters(
  context: Context,
  root: string,
  config: Config,
  named: Adapter[],
): Promise<Adapter[]> {
  if (named.length > 0) return [...new Set(named)];
  if (context.adapters.length === 1) return [...context.adapters];
  const installed = await installedAdapters(context.adapters, context.env);
  const earlier = await adaptersSetUp(root, context.adapters);
  return [...new Set([...configuredAdapters(context, config), ...earlier, ...installed])];
}

function runnerAdapters(context: Context, config: Config, chosen: Adapter[]): Adapter[] {
  const configured = configuredAdapters(context, config);
  return configured.length > 0 ? configured : [...chosen, ...context.adapters].slice(0, 1);
}

interface ClonePlan {
  role: Role | null;
  adapters: Adapter[];
  config: Config;
  defaultBranch: string;
}

/** Returns what is left for the user to do. */
async function setUpClone(
  changes: Changes,
  { role, adapters, config, defaultBranch }: ClonePlan,
): Promise<string[]> {
  const { context, root } = changes;
  const hadRole = existsSync(join(root, ROLE_FILE));
  // A role is the clone's, so each tool that was set up here follows it.
  const all = [...new Set([...(await adaptersSetUp(root, context.adapters)), ...adapters])];
  const request = { role, allowedCommands: allowedCommands(config) };
  const installations: Installation[] = [];
  for (const adapter of all)
    installations.push(await installAdapter(changes, adapter, request, hadRole && !role));
  const names = context.adapters.filter((adapter) => all.includes(adapter)).map(({ name }) => `${name}\n`);
  if (names.length > 0) await changes.write(join(root, ADAPTERS_FILE), names.join(''));

  await installSecondReadHooks(changes);
  const hookFiles = role ? await installPrePush(changes) : [];
  if (role) {
    await changes.write(join(root, DEFAULT_BRANCH_FILE), `${defaultBranch}\n`);
    await changes.write(join(root, ROLE_FILE), `${role}\n`);
  } else await changes.remove(join(root, ROLE_FILE));

  const places = installations.flatMap(({ files, settings }) => [...files, ...settings]);
  const inClone = places.filter(({ base }) => base === 'clone').map(({ path }) => path);
  await excludeFromGit(changes, [...inClone, ...hookFiles]);
  for (const gap of await secondReadGaps(context, root)) changes.warn(gap);
  return installations.flatMap(({ notes }) => notes);
}
