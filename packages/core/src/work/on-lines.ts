// Findings on lines of the diff go out as one review. It comes before the verdict, which says where each one is.
import type { Effect } from '../engine/effects.ts';
import { type Act, ask } from '../engine/loop.ts';
import { shortSha } from '../model/reason.ts';
import { placesInDiff, settledBy } from '../rules/findings/on-lines.ts';
import { withMarker } from '../rules/protocol/marker.ts';
import { counted } from '../rules/text/counted.ts';
import { diffOfChange, judgedHead } from './change.ts';
import { threadOf } from './job.ts';
import { type Journal, withTurn } from './journal.ts';
import type { AtWork, InWorktree } from './step.ts';
import { type Found, lineFindingText } from './wording.ts';

/** Null once the verdict may be posted. */
export function postOnLines(at: InWorktree, { findings }: Found): Act<Journal> | null {
  const { job, journal, turn, checkout } = at;
  if (turn.onLines === undefined) {
    if (!findings.some(({ path, line }) => path && line)) return null;
    return ask([diffOfChange(at, judgedHead(at))], (diff) =>
      withTurn(journal, turn, {
        onLines: { places: placesInDiff(findings, diff, checkout.workdir), arePosted: false },
      }),
    );
  }
  const { places, arePosted } = turn.onLines;
  if (arePosted || places.length === 0) return null;
  const { id, role } = turn;
  const head = judgedHead(at);
  const comments = places.flatMap(({ index, path, line }) => {
    const finding = findings[index];
    const marker = { id: `${id}-${index + 1}`, kind: 'finding', head };
    return finding ? { path, line, body: withMarker(lineFindingText(role, finding, index), marker) } : [];
  });
  const text = `[${role}] ${counted(comments.length, 'finding')} on the lines of ${shortSha(head)}.`;
  const body = withMarker(text, { id: `${id}-lines`, kind: 'notice', head });
  return ask(
    [{ type: 'post-review', number: threadOf(job), review: { commit: head, body, comments } }],
    ({ kind }) =>
      withTurn(journal, turn, { onLines: { places: kind === 'done' ? places : [], arePosted: true } }),
  );
}

/** An approval answers its role's findings on the lines, also where no executor will. `effects` follow its post. */
export function acceptFixes({ job, turn }: AtWork): { keys: string[]; effects: Effect[] } {
  if (job.open === null) return { keys: [], effects: [] };
  const { keys, threads } = settledBy(turn, job.open.snapshot, job.open.conversation);
  return {
    keys,
    effects: threads.length > 0 ? [{ type: 'resolve-fixed', number: threadOf(job), threads }] : [],
  };
}
