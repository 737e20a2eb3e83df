import type { Act, Handout, Wait } from '../engine/loop.ts';
import type { Brief, Task } from '../model/brief.ts';
import type { WorktreeRequest } from '../ports/workspace.ts';
import type { TaskResult } from '../tasks/results.ts';
import type { ReadyCheckout } from './checkout.ts';
import type { Job } from './job.ts';
import type { Journal } from './journal.ts';
import type { LaunchRecord } from './launch-records.ts';
import type { Materials } from './materials.ts';
import type { Turn } from './turn-state.ts';

/** Why a turn cannot go on. What that means is for the loop to say. */
export type Hindrance =
  /** With `isOurs` we hold the lease too, and the other runner is about to withdraw. */
  | { kind: 'rival'; launch: LaunchRecord; isOurs: boolean }
  | { kind: 'limit'; reason: string }
  | { kind: 'unreadable'; reason: string }
  | { kind: 'head-missing' };

/** A wait's `until` is by the forge's clock. */
export type Move = Act<Journal> | Handout | Wait | Hindrance;

/** A turn, with all that is known of its job. */
export interface AtWork<Own extends Turn = Turn> {
  job: Job;
  journal: Journal;
  turn: Own;
}

export interface InWorktree<Own extends Turn = Turn> extends AtWork<Own> {
  checkout: ReadyCheckout;
}

/** What is particular to one kind of turn. The lease, the worktree, the launch and its cost are the same for all. */
export interface TurnSteps {
  /** Ends the turn if the forge has moved past it. */
  dropIfOvertaken(at: AtWork): Act<Journal> | null;
  worktree(at: AtWork): Omit<WorktreeRequest, 'copyFiles'>;
  /** What comes before the worktree. */
  begin?(at: AtWork): Move | null;
  /** What comes between the worktree and the brief. */
  prepare?(at: InWorktree): Act<Journal> | null;
  /** Set on a step of code that two runners must not do at once. */
  takesLease?: true;
  /** Absent in a step that code does alone, which costs nothing. */
  agent?: {
    /** The task that is due; null once no more is. */
    taskOf(turn: Turn): Task | null;
    brief(at: InWorktree, task: Task, materials: Materials): Partial<Turn> & { brief: Brief };
    accept(turn: Turn, brief: Brief, result: TaskResult): Partial<Turn> | { problem: string };
  };
  /** The next step from the result to the post that ends the turn. */
  finish(at: InWorktree): Move;
}
