// What a pull request's thread says about proof.
import * as z from 'zod';
import {
  type JudgedCheck,
  type ProofJson,
  type ProofRecord,
  proofRecordSchema,
  type TriedRepro,
  triedReproSchema,
} from '../../model/proof.ts';
import type { PullSnapshot } from '../../model/snapshot.ts';
import type { Config } from '../config/config.ts';
import type { Conversation } from '../protocol/conversation.ts';
import type { Post } from '../protocol/post.ts';
import { sealed, unsealed } from './sealed.ts';
import { proofJson, proofOfChecks } from './summary.ts';
import { unproven } from './verdict.ts';

export interface ProofFacts {
  snapshot: PullSnapshot;
  conversation: Conversation;
  config: Config;
}

interface PostedProof {
  post: Post;
  /** Null when the post was edited, or cannot be read. */
  record: ProofRecord | null;
}

const criteriaSchema = z.object({ criteria: z.array(z.string()), hasChecks: z.boolean() });
const reprosSchema = z.array(triedReproSchema);

/** For a pull request's marker: it says that verdicts are due before the first ones are posted. */
export type CriteriaMark = z.infer<typeof criteriaSchema>;

export function proofMark(record: ProofRecord): { proof: unknown } {
  return { proof: sealed(record) };
}

export function reprosMark(repros: readonly TriedRepro[]): { repros?: unknown } {
  return repros.length === 0 ? {} : { repros: sealed(repros) };
}

/** Oldest first. */
export function postedProofs({ timeline }: Conversation): PostedProof[] {
  return timeline
    .filter(({ place, marker }) => place === 'comment' && marker?.proof !== undefined)
    .map((post) => ({ post, record: unsealed(post, 'proof', proofRecordSchema) }));
}

/** The newest word on the present head. */
export function proofOfHead({
  snapshot,
  conversation,
  config,
}: ProofFacts): { post: Post; record: ProofRecord } | null {
  const { head } = snapshot.pull;
  const { post, record } = postedProofs(conversation).findLast((each) => each.post.commit === head) ?? {};
  return config.proof !== 'off' && post && record?.head === head ? { post, record } : null;
}

function criteriaMarkOf({ markers }: Conversation): CriteriaMark | undefined {
  return criteriaSchema.safeParse(markers.find(({ kind }) => kind === 'pull')).data;
}

/** Once this is true, each head needs verdicts. */
export function hasHadChecks({ conversation, config }: ProofFacts): boolean {
  const isMarked = conversation.markers.some(
    ({ proof, proofTable }) => proof !== undefined || proofTable === 'checks',
  );
  return config.proof !== 'off' && (isMarked || criteriaMarkOf(conversation)?.hasChecks === true);
}

/** The executor's criteria as the pull request first listed them, with no command. */
export function firstCriteria(conversation: Conversation): JudgedCheck[] {
  return (criteriaMarkOf(conversation)?.criteria ?? []).map(unproven);
}

/** Each criterion with its verdict on the head. Empty while verdicts are due. */
export function verdictsOnHead(facts: ProofFacts): JudgedCheck[] {
  if (facts.config.proof === 'off') return [];
  return hasHadChecks(facts) ? (proofOfHead(facts)?.record.checks ?? []) : firstCriteria(facts.conversation);
}

export function explainProof(facts: ProofFacts): ProofJson {
  return proofJson(
    proofOfHead(facts)?.record ?? proofOfChecks(facts.snapshot.pull.head, verdictsOnHead(facts)),
  );
}

/** The repros that a verdict holds: those of its findings, or for an approval those that were run again. */
export function reprosIn(post: Post): TriedRepro[] {
  return post.marker?.repros === undefined ? [] : (unsealed(post, 'repros', reprosSchema) ?? []);
}

/** What became of the earlier findings' repros, by the newest approval of the head that ran them. */
export function reprosOnHead({ snapshot, conversation }: ProofFacts): TriedRepro[] {
  const isRerun = ({ kind, commit, marker }: Post): boolean =>
    kind === 'approve' && commit === snapshot.pull.head && marker?.repros !== undefined;
  const approval = conversation.timeline.findLast(isRerun);
  return approval ? reprosIn(approval) : [];
}
