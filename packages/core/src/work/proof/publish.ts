// Each head's verdicts are posted once and never edited. The table is edited, and only displays them.
import { say } from '../../engine/effects.ts';
import { type Act, act } from '../../engine/loop.ts';
import type { ProofRecord } from '../../model/proof.ts';
import { shortSha } from '../../model/reason.ts';
import { failureExcerpt } from '../../rules/proof/excerpt.ts';
import {
  hasHadChecks,
  type ProofFacts,
  postedProofs,
  proofMark,
  proofOfHead,
  reprosOnHead,
} from '../../rules/proof/record.ts';
import { tallyOf } from '../../rules/proof/summary.ts';
import { isRefutationWaived } from '../../rules/proof/waiver.ts';
import { hashText, withMarker } from '../../rules/protocol/marker.ts';
import type { Post } from '../../rules/protocol/post.ts';
import type { Job } from '../job.ts';
import type { Journal } from '../journal.ts';
import { factsOf, isOurs } from './sources.ts';
import { tableText } from './table.ts';

/** With these, a record fits in a comment. */
const MAX = { output: 12_000, oneOutput: 2000, expectations: 20, unguarded: 100, flags: 20 };

/** The next write that brings the pull request up to date with what is proved. */
export function publishProof(job: Job, journal: Journal): Act<Journal> | null {
  const facts = job.config.proof === 'off' ? null : factsOf(job);
  return facts && (postRecord(facts, journal) ?? keepTable(job, facts, journal));
}

function postRecord({ snapshot, conversation }: ProofFacts, journal: Journal): Act<Journal> | null {
  const { proof, turn } = journal;
  const { number, head } = snapshot.pull;
  // Until the executor's turn is over, its checks may still go back to it.
  if (!proof || proof.isPosted || proof.record.head !== head || turn?.role === 'executor') return null;
  const record = fitted(proof.record);
  const tally = tallyOf(record.checks) || 'no check';
  const earlier = postedProofs(conversation);
  const posted = { ...journal, proof: { ...proof, isPosted: true } };
  if (JSON.stringify(earlier.at(-1)?.record) === JSON.stringify(record)) return act([], posted);
  const id = `proof-${hashText(JSON.stringify(record))}-${earlier.length}`;
  const body = withMarker(`[executor] Code ran the checks on ${shortSha(head)}: ${tally}.`, {
    id,
    kind: 'notice',
    head,
    ...proofMark(record),
  });
  return act(
    [{ type: 'comment', number, body }, say('proved', `proof of ${shortSha(head)}: ${tally}`, number)],
    posted,
  );
}

function fitted(record: ProofRecord): ProofRecord {
  const expectations = record.changedExpectations.slice(0, MAX.expectations);
  const count = expectations.length + record.checks.filter(({ output }) => output).length;
  const cut = (output: string): string =>
    failureExcerpt(output, Math.min(MAX.oneOutput, Math.floor(MAX.output / count)));
  return {
    ...record,
    checks: record.checks.map((check) => (check.output ? { ...check, output: cut(check.output) } : check)),
    changedExpectations: expectations.map(({ path, output }) => ({ path, output: cut(output) })),
    unguarded: record.unguarded.slice(0, MAX.unguarded),
    flags: record.flags
      .toSorted((one, other) => Number(other.isGrave) - Number(one.isGrave))
      .slice(0, MAX.flags),
  };
}

function keepTable(job: Job, facts: ProofFacts, journal: Journal): Act<Journal> | null {
  const { snapshot, conversation } = facts;
  const table = conversation.timeline.findLast(
    ({ marker, place }) => place === 'comment' && marker?.proofTable,
  );
  const sources = [proofOfHead(facts)?.post.key, reprosOnHead(facts)];
  if (!table && !sources[0] && reprosOnHead(facts).length === 0) return null;
  const text = tableText(facts);
  const { number, head } = snapshot.pull;
  // Two releases may word the same facts differently, and must not undo each other's edits.
  const shows = hashText(JSON.stringify([head, sources, isRefutationWaived(facts)]));
  if (table?.marker?.shows === shows && table.marker.hash === hashText(table.text)) return null;
  const isEditable = (post: Post): boolean => !job.viewer || isOurs(job, post);
  const own = conversation.timeline.findLast((post) => post.marker?.proofTable && isEditable(post));
  if (own?.marker?.shows === shows && own.marker.hash === hashText(own.text)) return null;
  const id = own?.marker?.id ?? `proof-table-${table?.id ?? 0}`;
  const body = withMarker(text, {
    id,
    kind: 'notice',
    proofTable: hasHadChecks(facts) ? 'checks' : 'repros',
    shows,
  });
  return act([own ? { type: 'edit-comment', id: own.id, body } : { type: 'comment', number, body }], journal);
}
