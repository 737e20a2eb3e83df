// A contributor's change reaches the reviewer as text, with what code found by running its gates.
import { say } from '../../engine/effects.ts';
import { type Act, ask } from '../../engine/loop.ts';
import type { Section } from '../../model/brief.ts';
import { shortSha } from '../../model/reason.ts';
import { proofSettings } from '../../rules/proof/settings.ts';
import { contributionText, isDescriptionHeard } from '../../rules/protocol/contribution.ts';
import { withInvisibleShown } from '../../rules/text/characters.ts';
import { changeOf, diffOfChange } from '../change.ts';
import { type OpenPull, threadOf } from '../job.ts';
import { type Journal, withoutTurn, withTurn } from '../journal.ts';
import { notOnOrigin, treeRequest } from '../proof/prove.ts';
import type { AtWork, InWorktree } from '../step.ts';

/** About 50,000 tokens. A reviewer cannot look the rest up, so a longer diff is refused and never cut. */
const MAX_DIFF_LENGTH = 200_000;
/** One zero byte makes git take a source file for binary, and leave it out of the diff. */
const BINARY_FILE = /^Binary files .* and (?!\/dev\/null )"?b\/(.*?)"? differ$/gm;

/** Null once the change is known to fit, and the gates have run on it. */
export function examineContribution(at: InWorktree, head: string): Act<Journal> | null {
  return at.turn.change === null ? measureChange(at, head) : runGates(at, head);
}

function measureChange(at: InWorktree, head: string): Act<Journal> {
  const { job, journal, turn } = at;
  return ask([diffOfChange(at, head)], (diff) => {
    const { length } = withInvisibleShown(diff);
    if (length > MAX_DIFF_LENGTH) {
      const park = `its diff has ${length} characters, and the reviewer reads at most ${MAX_DIFF_LENGTH} of a contributor's: ask for a smaller pull request, or review it yourself`;
      return { ...withoutTurn(journal), park };
    }
    const unread = [...diff.matchAll(BINARY_FILE)].map(([, path]) => `binary, so not reviewed: ${path}`);
    return withTurn(journal, turn, { change: changeOf(diff, job.config, unread) });
  });
}

function runGates(at: InWorktree, head: string): Act<Journal> | null {
  const { job, journal, turn } = at;
  const { gates } = proofSettings(job.config);
  if (gates === null || turn.gate !== null) return null;
  const request = { ...treeRequest(at, head), repros: [{ command: gates, files: [] }], areGates: true };
  return ask(
    [
      say('gate', `running the gates on ${shortSha(head)} in the sandbox: ${gates}`, threadOf(job)),
      { port: 'prover', type: 'reproduce', request },
    ],
    (runs) => {
      const [run] = runs ?? [];
      if (run === undefined) return notOnOrigin(journal, head);
      return withTurn(journal, turn, {
        gate: { passed: run.outcome === 'passes', output: run.output, isScanned: true },
      });
    },
    { role: turn.role, stage: 'start' },
  );
}

/** In place of the pull request's own section. `facts` are further lines of ours. */
export function contributionSections(
  { job, turn }: AtWork,
  { snapshot }: OpenPull,
  facts: string[],
  diff: string,
): Section[] {
  const description = isDescriptionHeard(snapshot, job.config)
    ? contributionText(snapshot.pull)
    : 'Its title and description are withheld, because the operator approved the commit alone.';
  const { gate } = turn;
  return [
    {
      title: `Pull request #${snapshot.pull.number}, a contributor's`,
      text: [`Base: ${turn.base}`, ...facts, '', description].join('\n'),
    },
    { title: 'The change, whole. It is not in the working folder', text: withInvisibleShown(diff) },
    gate
      ? {
          title: `The gates ${gate.passed ? 'pass' : 'fail'} on the head, as code ran them`,
          text: `$ ${proofSettings(job.config).gates}\n${gate.output}`,
        }
      : { title: 'The gates', text: 'The project names none, so code ran nothing.' },
  ];
}
