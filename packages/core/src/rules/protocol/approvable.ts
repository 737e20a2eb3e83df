// The operator's yes to one text, given with `agent-loop approve`.
import type { IssueSnapshot, PullSnapshot } from '../../model/snapshot.ts';
import type { Config } from '../config/config.ts';
import { hashText, withMarker } from './marker.ts';
import { isUnedited, type Post } from './post.ts';

/** An issue, a pull request, or an issue with its open pull request. */
export interface ApprovalSubject {
  issue: IssueSnapshot | null;
  snapshot: PullSnapshot | null;
  config: Config;
}

/** Something that waits for the operator's approval. */
export interface Approvable {
  /** Stable: markers keep it. */
  kind: string;
  /** The issue or pull request on which the approval is posted. */
  number: number;
  /** Set where it holds for one commit alone. */
  head?: string;
  /** What the operator reads. An approval covers exactly this. */
  text: string;
  /** Follows "The operator", in our own words: `waives the refuted checks of 1a2b3c4`. */
  effect: string;
}

/** What the board sends back, to say which text it showed. */
export function hashOfApprovable({ kind, head, text }: Approvable): string {
  return hashText(JSON.stringify([kind, head, text]));
}

/** What the operator is shown of it. */
export interface ShownApprovable extends Pick<Approvable, 'kind' | 'text'> {
  seen: string;
}

export function asShown(approvable: Approvable): ShownApprovable {
  return { kind: approvable.kind, text: approvable.text, seen: hashOfApprovable(approvable) };
}

/** The body of the comment that records the approval. `attempt` tells it from an earlier one that was edited. */
export function approvalPost(approvable: Approvable, attempt: number): string {
  const { kind, head, effect } = approvable;
  const covers = hashOfApprovable(approvable);
  const marker = { id: `approved-${covers}-${attempt}`, kind: 'notice', head, approves: kind, covers };
  return withMarker(`[executor] The operator ${effect}.`, marker);
}

export function isApproved(approvable: Approvable, timeline: readonly Post[]): boolean {
  const covers = hashOfApprovable(approvable);
  return timeline.some((post) => post.marker?.covers === covers && isUnedited(post));
}
