import * as z from 'zod';
import { proofJsonSchema } from '../../model/proof.ts';
import { ROLES } from '../../model/roles.ts';
import type { Author } from '../../model/snapshot.ts';
import { DEFAULT_CONFIG } from '../config/config.ts';
import { explainProof } from '../proof/record.ts';
import { parsePrefix } from '../protocol/prefix.ts';
import { isTrusted, type TrustRules } from '../protocol/trust.ts';
import { classifyUnmarked } from '../protocol/unmarked.ts';
import type { Assessment } from './assess.ts';
import type { SavedSnapshot } from './saved-snapshot.ts';

const ownerSchema = z.enum([...ROLES, 'operator', 'wait']);
const LOOK_ALIKES_SHOWN = 5;
const LAST_DATE = Date.UTC(9999, 0);

/** What `explain --json` prints. */
export const explanationSchema = z.object({
  repo: z.string(),
  number: z.number(),
  title: z.string(),
  head: z.string(),
  ready: z.boolean(),
  turn: z.enum([...ownerSchema.options, 'none']),
  reasons: z.array(
    z.object({
      code: z.string(),
      message: z.string(),
      owner: ownerSchema,
      until: z.iso.datetime().optional(),
    }),
  ),
  /** What does not keep it from being ready, such as a required review, and why what looks like an approval is none. */
  notes: z.array(z.string()),
  ...proofJsonSchema.shape,
});

export type Explanation = z.infer<typeof explanationSchema>;

/** Puts a decision into words. It decides nothing itself. */
export function explain(
  saved: SavedSnapshot,
  { ready, turn, reasons, notes, conversation }: Assessment,
): Explanation {
  const { number, title, head } = saved.snapshot.pull;
  const lacksVerdict = reasons.some(({ code }) => code === 'not-approved' || code === 'qa-not-passed');
  return {
    repo: saved.snapshot.repo,
    number,
    title,
    head,
    ready,
    turn,
    reasons: reasons.map(({ code, message, owner, until }) => ({
      code,
      message,
      owner,
      ...(until === undefined ? {} : { until: new Date(Math.min(until, LAST_DATE)).toISOString() }),
    })),
    notes: [
      ...notes.map(({ message }) => message),
      ...(lacksVerdict ? lookAlikes(saved).slice(-LOOK_ALIKES_SHOWN) : []),
    ],
    ...explainProof({
      snapshot: saved.snapshot,
      conversation,
      config: 'config' in saved.reading ? saved.reading.config : DEFAULT_CONFIG,
    }),
  };
}

function lookAlikes({ snapshot, reading }: SavedSnapshot): string[] {
  const rules = 'config' in reading ? reading.config : DEFAULT_CONFIG;
  const { comments, reviews, inlineComments, linkedIssue } = snapshot;
  const note = (name: string, why: string | null): string[] => (why === null ? [] : [`${name} ${why}`]);
  const misplaced = (where: string, { body }: { body: string }): string | null =>
    isApproval(body) ? `is ${where}; an approval counts only as a comment on the pull request` : null;
  return [
    ...(linkedIssue?.comments ?? []).flatMap((post) =>
      note(`comment ${post.id}`, misplaced('on the issue', post)),
    ),
    ...inlineComments.flatMap((post) => note(`comment ${post.id}`, misplaced('in a thread', post))),
    ...reviews.flatMap((review) =>
      note(
        `review ${review.id}`,
        review.state === 'APPROVED' || isApproval(review.body)
          ? 'is a review on the forge; only a comment that starts with "[reviewer] LGTM" approves'
          : null,
      ),
    ),
    ...comments.flatMap((post) => note(`comment ${post.id}`, whyUnheard(post, rules))),
  ];
}

function isApproval(body: string): boolean {
  const prefixed = parsePrefix(body);
  return prefixed !== null && classifyUnmarked(prefixed) === 'approve';
}

function whyUnheard({ author, body }: { author: Author; body: string }, rules: TrustRules): string | null {
  if (!isTrusted(author, rules)) {
    return isApproval(body) ? `is by ${author?.login ?? 'a deleted account'}, who is not trusted` : null;
  }
  const isUnprefixed = parsePrefix(body) === null && /\blgtm\b|\[qa\] pass\b/i.test(body);
  return isUnprefixed ? 'does not start with "[reviewer]" or "[qa]", so it is no verdict' : null;
}
