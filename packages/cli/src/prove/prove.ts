import {
  type Config,
  configOf,
  EXIT,
  type GivenCheck,
  mayCheckOut,
  OutsideCallError,
  type Proof,
  type ProofRequest,
  parseConfig,
  proofJson,
  proofSettings,
  UsageError,
  whyUnapproved,
} from '@agent-loop/core/internal';
import {
  type Checkout,
  createProver,
  findCheckout,
  type GitProver,
  openSandbox,
  withoutModelKeys,
} from '@agent-loop/runtime';
import type { Context } from '../context.ts';
import { openSession, requireCheckout, requireConfig } from '../session.ts';
import { showUnbrokenInPipe } from '../terminal/layout.ts';
import { askGit, findHeadAndBase } from './local-base.ts';
import { proofLines } from './proof-lines.ts';

export interface ProveFlags {
  base?: string;
  command?: string[];
  keeps?: string[];
  install?: string;
  json?: boolean;
  repo?: string;
}

export async function prove(context: Context, number: number | undefined, flags: ProveFlags): Promise<void> {
  const proof =
    number === undefined ? await proveBranch(context, flags) : await provePull(context, number, flags);
  if (flags.json) context.print(JSON.stringify({ head: proof.head, ...proofJson(proof) }));
  else showUnbrokenInPipe(proofLines(proof), context);
  if (proof.checks.some(({ verdict }) => verdict === 'refuted')) context.exitCode = EXIT.workLeft;
}

async function proveBranch(context: Context, flags: ProveFlags): Promise<Proof> {
  const checkout = await findCheckout(context.cwd, context.env);
  if (!checkout)
    throw new UsageError('not in a git repository: run prove on the branch that you want proved');
  const { head, base } = await findHeadAndBase(context, checkout, flags.base?.trim());
  const [notes, loose] = await Promise.all([
    askGit(context, checkout, 'cat-file', 'blob', `${base}:AGENTS.md`),
    askGit(context, checkout, 'status', '--porcelain'),
  ]);
  if (loose) {
    context.reporter.report({
      level: 'warning',
      event: 'uncommitted',
      message: 'uncommitted changes are not part of the proof',
    });
  }
  const config = configOf(parseConfig(notes));
  const request = { ...requestFor(config, flags), name: 'branch', head, base };
  return (await openProver(context, checkout, config, { defaultBranch: 'base' })).proveLocal(request);
}

async function provePull(context: Context, number: number, flags: ProveFlags): Promise<Proof> {
  const session = await openSession(context, flags);
  const checkout = requireCheckout(session.checkout);
  const { forge, repo, token } = session;
  const [config, snapshot, { defaultBranch }] = await Promise.all([
    requireConfig(context, session),
    forge.snapshot(number),
    forge.repository(),
  ]);
  if (snapshot === null) throw new UsageError(`${repo}#${number} is not a pull request`);
  const { pull } = snapshot;
  const isContribution = !mayCheckOut(pull, config);
  const why = isContribution ? whyUnapproved(snapshot, config) : null;
  if (why !== null) throw new UsageError(`#${number} is from a fork or not from a trusted author: ${why}`);
  const { head, branch } = pull;
  const base = flags.base?.trim().replace(/^origin\//, '') ?? pull.base;
  const request = {
    ...requestFor(config, flags, isContribution),
    name: `pull-${number}`,
    head,
    base,
    branches: isContribution ? [] : [branch],
  };
  const prover = await openProver(context, checkout, config, { defaultBranch, secrets: [token] });
  const proof = await prover.prove(request);
  if (proof === null)
    throw new OutsideCallError(
      `origin lacks ${base} or the head of #${number}: try again if it was just pushed`,
      'transient',
    );
  return proof;
}

function requestFor(
  config: Config,
  flags: ProveFlags,
  isContribution = false,
): Omit<ProofRequest, 'name' | 'head' | 'base' | 'branches'> {
  const settings = proofSettings({ ...config, install: flags.install ?? config.install }, isContribution);
  const checksOf = (commands: string[] = [], keeps: boolean): GivenCheck[] =>
    commands.map((command) => ({ criterion: command, command, keeps }));
  const checks = [...checksOf(flags.command, false), ...checksOf(flags.keeps, true)];
  if (checks.length === 0 && settings.gates === null) {
    throw new UsageError(
      "there is nothing to run: give --command, or set quality-gates in the base's AGENTS.md",
    );
  }
  const ownCommands = [settings.setUp.ownCommands, flags.command, flags.keeps].flatMap((own) => own ?? []);
  return { ...settings, setUp: { ...settings.setUp, ownCommands }, checks, provesGates: checks.length === 0 };
}

async function openProver(
  context: Context,
  checkout: Checkout,
  config: Config,
  more: { defaultBranch: string; secrets?: string[] },
): Promise<GitProver> {
  const { home, signal, reporter } = context;
  const sandbox = await openSandbox({ ...context, checkout, config });
  return createProver({ checkout, home, env: withoutModelKeys(context), signal, reporter, sandbox, ...more });
}
