import { UsageError } from '@agent-loop/core/internal';
import type { Command } from 'commander';
import type { Context } from '../context.ts';
import { untilOption } from '../limits.ts';
import { parseCount, parseSeconds, repoOption, withExample } from '../options.ts';
import { type ReviewFlags, reviewPull } from '../pr-review/review.ts';
import { addTurnFlags } from '../review-command.ts';

export function addPr(program: Command, context: Context): void {
  const pr = program
    .command('pr')
    .description('take pull requests through their review bots, and list those loops');
  withExample(pr, 'agent-loop pr review 12 --agent claude-code');

  const review = pr
    .command('review')
    .description("triage and fix the bot's findings on a pull request, until its review passes")
    .argument('[pr]', 'its link, OWNER/REPO#N or N')
    .option('--event <file>', "take the pull request from a GitHub event's payload")
    .option('--merge [when]', 'merge on a pass; with =anyway, on a stall too')
    .option('--max-rounds <n>', 'the most rounds of fixes (default: max-rounds, 5)', parseCount)
    .option('--interval <secs>', 'seconds between two looks (default: 5)', parseSeconds)
    .option('--timeout <secs>', 'the longest wait for a review or for CI (default: 7200)', parseSeconds)
    .addOption(untilOption(context))
    .option('--json', 'print the report as JSON')
    .addOption(repoOption());
  withExample(
    addTurnFlags(review),
    'agent-loop pr review acme/widgets#12 --agent claude-code --merge',
  ).action((named: string | undefined, flags: Omit<ReviewFlags, 'merge'> & { merge?: string | true }) => {
    // In `--merge 12`, the flag has taken the pull request for its value.
    const isSwallowed = named === undefined && typeof flags.merge === 'string' && /\d/.test(flags.merge);
    const merge = parseMerge(isSwallowed || flags.merge);
    return reviewPull(context, isSwallowed ? String(flags.merge) : named, { ...flags, merge });
  });

  const status = pr
    .command('status')
    .description('list the review loops of the open pull requests')
    .option('--json', 'print their counts in the shape of review-state.json')
    .addOption(repoOption());
  withExample(status, 'agent-loop pr status --json').action(
    async (flags: { repo?: string; json?: boolean }) => {
      const { showReviewLoops } = await import('../pr-review/status.ts');
      await showReviewLoops(context, flags);
    },
  );
}

function parseMerge(value: string | true | undefined): ReviewFlags['merge'] {
  const when = value === true ? 'passed' : value?.trim().toLowerCase();
  if (when === undefined || when === 'passed' || when === 'anyway') return when;
  throw new UsageError(`--merge=${when} is not a way to merge: write --merge or --merge=anyway`);
}
