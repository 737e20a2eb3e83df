// What proof has to say about readiness.
import type { JudgedCheck } from '../../model/proof.ts';
import { type Note, type Reason, shortSha } from '../../model/reason.ts';
import { oneLine } from '../text/characters.ts';
import { counted } from '../text/counted.ts';
import { clip } from '../text/excerpts.ts';
import { failureLine } from './excerpt.ts';
import {
  hasHadChecks,
  type ProofFacts,
  postedProofs,
  proofOfHead,
  reprosOnHead,
  verdictsOnHead,
} from './record.ts';
import { describePlace, describeUntried, tallyOf } from './summary.ts';
import { isRefutationWaived, proofFaults } from './waiver.ts';

/** The keys that a summary answers. The executor gets a refuted check once a head, and a missing one once. */
export const KEY_OF_UNSHOWN = 'proof:unshown';

export function keyOfRefuted(head: string): string {
  return `proof:${head}`;
}

const MAX_PLACES = 10;

/** Who has the commands: the reviewer, on a pull request that no executor has worked on. */
export function proverOf({ conversation }: ProofFacts): 'executor' | 'reviewer' {
  const recorded = postedProofs(conversation).findLast(({ record }) => record)?.record?.prover;
  const hasExecutor = conversation.markers.some(({ kind }) => kind === 'pull' || kind === 'summary');
  return hasExecutor ? 'executor' : (recorded ?? 'reviewer');
}

export function proofMissing({ code }: Reason): boolean {
  return code === 'proof-missing';
}

export function proofReasons(facts: ProofFacts): Reason[] {
  const { head, number, state } = facts.snapshot.pull;
  if (state !== 'open') return [];
  if (hasHadChecks(facts) && proofOfHead(facts) === null) {
    const message = `the checks have not been run on ${shortSha(head)}`;
    return [{ code: 'proof-missing', message, owner: proverOf(facts), holds: 'review' }];
  }
  const { refuted, unshown } = proofFaults(facts);
  function reason(code: string, key: string, message: string): Reason {
    if (proverOf(facts) === 'executor' && !facts.conversation.answered.has(key))
      return { code, message, owner: 'executor' };
    return { code, message: `${message}; \`agent-loop approve ${number}\` waives that`, owner: 'operator' };
  }
  const reasons: Reason[] = [];
  if (refuted.length > 0) {
    reasons.push({
      ...reason('proof-refuted', keyOfRefuted(head), describe(refuted, 'refuted')),
      holds: 'review',
    });
  }
  if (unshown !== null)
    reasons.push(reason('proof-required', KEY_OF_UNSHOWN, describe(unshown, 'not proved')));
  return reasons;
}

function describe([first, ...more]: JudgedCheck[], state: string): string {
  if (first === undefined) return 'proof is required, and no criterion has a check';
  const others =
    more.length > 0 ? `, and so ${more.length === 1 ? 'is 1 more' : `are ${more.length} more`}` : '';
  return `"${clip(oneLine(first.criterion), 80)}" is ${state} (${first.reason})${others}`;
}

/** The tally, and then what remains for a person to look at. */
export function proofNotes(facts: ProofFacts): Note[] {
  const note = (code: string, message: string, stopsMerge = false): Note => ({ code, message, stopsMerge });
  const checks = verdictsOnHead(facts);
  const record = proofOfHead(facts)?.record;
  const isWaived = isRefutationWaived(facts);
  const untried = record && describeUntried(record);
  const places = record?.unguarded.map(describePlace) ?? [];
  const more = places.length > MAX_PLACES ? ` and ${places.length - MAX_PLACES} more` : '';
  return [
    ...(checks.length > 0
      ? [note('proof', `proof: ${tallyOf(checks)}${isWaived ? ', waived by the operator' : ''}`)]
      : []),
    ...(record?.flags ?? [])
      .filter(({ isGrave }) => isGrave)
      .map(({ text }) => note('check-dropped', text, true)),
    ...reprosOnHead(facts)
      .filter(({ outcome }) => outcome === 'fails')
      .map(({ title }) => note('repro-fails', `approved although the repro of "${title}" still fails`, true)),
    ...(record?.changedExpectations ?? []).map(({ path, output }) =>
      note('changed-expectation', `changed expectation: the old ${path} fails now: ${failureLine(output)}`),
    ),
    ...(places.length > 0
      ? [
          note(
            'unguarded',
            `${counted(places.length, 'unguarded change')}: no check fails without ${places.slice(0, MAX_PLACES).join(', ')}${more}`,
          ),
        ]
      : []),
    ...(untried
      ? [note('untried', `in the search for unguarded changes, ${untried.replace(/\.$/, '')}`)]
      : []),
  ];
}
