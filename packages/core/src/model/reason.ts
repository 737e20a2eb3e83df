import type { Role } from './roles.ts';

export type Owner = Role | 'operator' | 'wait';

/** Why a pull request is not ready, and who can change that. */
export interface Reason {
  /** Stable; `spec/SPEC.md` lists them. */
  code: string;
  message: string;
  owner: Owner;
  /** For a wait: when it stops being one. */
  until?: number;
  /** Which turns must wait for it: everybody's, or only QA's and the reviewer's. */
  holds?: 'all' | 'review';
}

/** What the operator should know of a pull request, though it does not keep it from being ready. */
export interface Note {
  code: string;
  message: string;
  /** True when only a person may merge while it stands. */
  stopsMerge: boolean;
}

/** A stretch of time during which the machine was asleep or offline. */
export interface Gap {
  from: number;
  to: number;
}

/** The present, by the forge's clock, and the time that this machine spent asleep or offline. */
export interface Moment {
  now: number;
  gaps: readonly Gap[];
}

/** When `limitMs` of time awake will have passed since `since`. */
export function deadlineAfter(since: number, limitMs: number, gaps: readonly Gap[]): number {
  let deadline = since + limitMs;
  for (const gap of gaps) {
    if (gap.to > since && gap.from < deadline) deadline += gap.to - Math.max(gap.from, since);
  }
  return deadline;
}

/** A wait that becomes the operator's once its time is up. */
export function waitFor(
  reason: Omit<Reason, 'owner' | 'until'>,
  since: number,
  limitMs: number,
  moment: Moment,
): Reason {
  const until = deadlineAfter(since, limitMs, moment.gaps);
  if (moment.now < until) return { ...reason, owner: 'wait', until };
  return { ...reason, owner: 'operator', message: `${reason.message}, and has been for too long` };
}

/** With no reason left it is the operator's turn, to merge. */
export function whoseTurn(reasons: readonly Reason[]): Owner {
  const owns = (owner: Owner): Reason | undefined => reasons.find((reason) => reason.owner === owner);
  const holds = (scope: Reason['holds']): Reason | undefined =>
    reasons.find((reason) => reason.holds === scope);
  const first =
    holds('all') ?? owns('executor') ?? holds('review') ?? owns('qa') ?? owns('reviewer') ?? owns('wait');
  return first?.owner ?? 'operator';
}

export function shortSha(commit: string): string {
  return commit.slice(0, 7);
}
