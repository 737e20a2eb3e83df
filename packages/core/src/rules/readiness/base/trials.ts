// A trial is one run of the gates on the merge of a head with one commit of its base.
import * as z from 'zod';
import type { PullSnapshot } from '../../../model/snapshot.ts';
import type { Config } from '../../config/config.ts';
import type { Conversation } from '../../protocol/conversation.ts';
import { hashText } from '../../protocol/marker.ts';
import type { Post } from '../../protocol/post.ts';
import { findApproval } from '../approval.ts';
import { currentChecks } from '../ci.ts';

const trialSchema = z.object({
  /** Of the base. */
  commit: z.string(),
  /** `red`: the base fails without the pull request too. */
  outcome: z.enum(['passes', 'fails', 'red']),
});

/** The `trial` field of a marker. */
export type TrialMark = z.infer<typeof trialSchema>;
export type BaseTrial = TrialMark & { post: Post };

interface BaseFacts {
  snapshot: PullSnapshot;
  conversation: Conversation;
  config: Config;
}

export interface BaseStanding {
  /** The head's trial on today's base, else its newest. */
  trial: BaseTrial | null;
  /** The commit of the base on which a trial is due. */
  due: string | null;
}

/** Oldest first. A post whose text somebody has changed holds for no commit. */
export function postedTrials({ timeline }: Conversation): BaseTrial[] {
  return timeline.flatMap((post) => {
    const mark = post.place === 'comment' ? trialSchema.safeParse(post.marker?.trial).data : undefined;
    const isIntact = mark && post.marker?.hash === hashText(post.text);
    return mark ? { ...mark, commit: isIntact ? mark.commit : '', post } : [];
  });
}

/** An install alone says nothing of the code, and `gate` runs only where there is no CI. */
export function hasGates({ snapshot, config }: BaseFacts): boolean {
  const hasCi = currentChecks(snapshot.checks ?? []).some(({ state }) => state !== 'skipped');
  return config.preGate !== null || config.qualityGates !== null || (config.gate !== null && !hasCi);
}

/** Whether our code has posted a word on this head, and so can be expected to follow the base. */
export function isFollowed({ snapshot, conversation }: BaseFacts): boolean {
  const approval = findApproval('reviewer', snapshot, conversation);
  return (
    (approval.kind === 'approved' && approval.post.marker !== null) ||
    postedTrials(conversation).some(({ post }) => post.commit === snapshot.pull.head)
  );
}

export function baseStanding(facts: BaseFacts): BaseStanding {
  const { pull, baseHead, behindBy } = facts.snapshot;
  if (pull.state !== 'open' || behindBy === 0 || !hasGates(facts)) return { trial: null, due: null };
  const trials = postedTrials(facts.conversation).filter(
    ({ post }) => post.commit === pull.head && post.marker?.base === pull.base,
  );
  const present = trials.findLast(({ commit }) => commit === baseHead);
  return { trial: present ?? trials.at(-1) ?? null, due: present ? null : (baseHead ?? null) };
}
