import { DEFAULT_STALE_AFTER_MS, formatClaim, holderOf } from '@agent-loop/core/internal';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Context } from '../context.ts';
import { parseNumber, parseSeconds, withExample } from '../options.ts';
import { openSession, requireConfig } from '../session.ts';
import { addSignalFlags, first, parseName, type SignalFlags, skipOption } from '../signals/flags.ts';
import { required } from '../signals/poll-source.ts';
import { asScript, runSignals } from '../signals/run-signals.ts';
import { watchSource } from '../signals/watch-source.ts';

interface Flags extends SignalFlags {
  skip?: number[];
  needsOperatorLabel?: string;
  reviewer?: string;
  staleAfter?: number;
  checkClaim?: number;
}

export function addPrWatch(program: Command, context: Context): void {
  const checkClaim = new Option('--check-claim <n>', 'print who has this pull request: MINE, THEIRS or OPEN');
  const command = program
    .command('pr-watch')
    .description("print the reviewer's signals for all open pull requests")
    .addOption(skipOption())
    .option('--needs-operator-label <name>', "in place of the block's label", first(parseName))
    .option('--reviewer <clone>', 'this reviewer, where several claim pull requests', first(parseClone))
    .option('--stale-after <secs>', 'when a claim with no post lapses (default 1800)', first(parseSeconds))
    .addOption(checkClaim.argParser(first(parseNumber)).conflicts('wait'));
  withExample(addSignalFlags(command), 'agent-loop pr-watch --repo owner/repo --wait').action(
    (flags: Flags) => {
      if (flags.checkClaim !== undefined && flags.reviewer === undefined)
        command.error('error: --check-claim needs --reviewer');
      return asScript(context, 'pr-watch', () => watch(context, flags));
    },
  );
}

async function watch(context: Context, flags: Flags): Promise<void> {
  const session = await openSession(context, flags);
  const {
    skip,
    needsOperatorLabel,
    reviewer,
    checkClaim,
    staleAfter: staleAfterMs = DEFAULT_STALE_AFTER_MS,
  } = flags;
  if (checkClaim === undefined || reviewer === undefined) {
    const options = { skip, needsOperatorLabel, reviewer, staleAfterMs };
    return runSignals(context, watchSource(context, session, 'reviewer', options), flags);
  }
  const [config, found] = await Promise.all([
    requireConfig(context, session),
    session.forge.snapshot(checkClaim),
  ]);
  const snapshot = required(found, `${session.repo}#${checkClaim}`);
  context.print(formatClaim(holderOf(snapshot, config, session.forge.now(), staleAfterMs), reviewer));
}

function parseClone(text: string): string {
  if (!/^[\w.-]+$/.test(parseName(text)))
    throw new InvalidArgumentError('Use only letters, digits, ".", "_" and "-".');
  return text.trim();
}
