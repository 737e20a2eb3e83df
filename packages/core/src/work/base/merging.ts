// What the two steps that merge the base have in common.
import { type Act, act, ask } from '../../engine/loop.ts';
import type { WorktreeRequest } from '../../ports/workspace.ts';
import { agentText } from '../../rules/text/agent-text.ts';
import { fenceAsData, tail } from '../../rules/text/excerpts.ts';
import { endTurn, type Journal, withTurn } from '../journal.ts';
import { findNeed } from '../need.ts';
import type { AtWork, InWorktree } from '../step.ts';
import type { OnBase } from './state.ts';

const MAX_OUTPUT = 6000;

type Failure = NonNullable<OnBase['failure']>;

export function isStillWanted({ job, journal, turn }: AtWork): boolean {
  const need = findNeed(job, journal);
  const { pull } = job.open?.snapshot ?? {};
  return (
    need.kind === 'turn' && need.task === turn.task && pull?.head === turn.head && pull.base === turn.base
  );
}

export function hasBaseMoved({ job, turn }: AtWork): boolean {
  return turn.onBase !== undefined && turn.onBase.commit !== job.open?.snapshot.baseHead;
}

/** Its worktree may have been made anew between two commands, and no commit is made from one that was. */
export function isFromEarlierStart({ job, turn }: AtWork): boolean {
  return turn.onBase !== undefined && turn.onBase.startId !== job.run.startId;
}

/** Settles which commit of the base the turn is about. Null once that is done. */
export function pinBase({ job, journal, turn }: AtWork): Act<Journal> | null {
  const commit = job.open?.snapshot.baseHead;
  if (turn.onBase) return null;
  if (commit === undefined) return endTurn(journal);
  const blank = {
    passed: [],
    failure: null,
    isAlone: false,
    outcome: null,
    change: null,
    isSameChange: null,
  };
  const onBase = { ...blank, commit, startId: job.run.startId, since: job.now };
  return act([], withTurn(journal, turn, { onBase }));
}

export function withOnBase({ journal, turn }: AtWork, changes: Partial<OnBase>): Journal {
  return withTurn(journal, turn, { onBase: turn.onBase && { ...turn.onBase, ...changes } });
}

export function mergedTree({ turn }: AtWork, name: string): Omit<WorktreeRequest, 'copyFiles'> {
  const { branch, base, head, onBase } = turn;
  const merging = { commit: head ?? undefined, merge: base, mergeAt: onBase?.commit };
  return { name, branches: [branch, base], leftovers: 'discard', ...merging };
}

export function failureOf({ checkout }: InWorktree, problem: string, output: string): Failure {
  return {
    problem,
    output: tail(output.replaceAll(checkout.workdir, '.').trim(), MAX_OUTPUT),
    isScanned: false,
  };
}

export function conflictOf(at: InWorktree): Failure | null {
  const { conflicts } = at.checkout;
  return conflicts.length > 0 ? failureOf(at, 'the two conflict', conflicts.join('\n')) : null;
}

/** Null once the failure may be posted. */
export function scanFailure(at: AtWork, failure: Failure): Act<Journal> | null {
  if (failure.isScanned) return null;
  return ask([{ type: 'scan', text: failure.output }], (leaks) => {
    const output =
      leaks.length > 0 ? '(The output is withheld, because it may hold a secret.)' : failure.output;
    return withOnBase(at, { failure: { ...failure, output, isScanned: true } });
  });
}

export function outputOf({ output }: Failure): string {
  return agentText(fenceAsData(output || '(no output)')).trim();
}
