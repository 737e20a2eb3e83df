// An approved split becomes its issues. The lease keeps two runners apart, and each part's marker two tries.

import { say } from '../../engine/effects.ts';
import { type Act, ask } from '../../engine/loop.ts';
import { orderOfParts } from '../../rules/proposals/parts.ts';
import { withMarker } from '../../rules/protocol/marker.ts';
import { includesName } from '../../rules/protocol/trust.ts';
import { endTurn, type Journal, withTurn } from '../journal.ts';
import { listNumbers, stageOfJob } from '../proposals.ts';
import type { AtWork, TurnSteps } from '../step.ts';
import { paragraphs } from '../wording.ts';
import { roleSteps } from './role-turn.ts';

export const splitSteps: TurnSteps = {
  ...roleSteps,
  takesLease: true,
  begin: createParts,
  finish: createParts,
};

function createParts({ job, journal, turn }: AtWork): Act<Journal> {
  const stage = stageOfJob(job);
  if (stage?.kind !== 'to-split' || job.issue === null) return endTurn(journal);
  const { number, labels, milestone } = job.issue.issue;
  const { pickLabel } = job.config;
  const place = orderOfParts(stage.parts).find((each) => turn.parts[each] === undefined) ?? -1;
  const part = stage.parts[place];
  if (part === undefined) {
    const parts = Object.values(turn.parts).sort((left, right) => left - right);
    const text = `[executor] Split into ${listNumbers(parts)}.`;
    return endTurn(journal, [
      {
        type: 'comment',
        number,
        body: withMarker(text, { id: `parts-${stage.post.id}`, kind: 'parts', parts }),
      },
      say('split', `split into ${listNumbers(parts)}`, number),
    ]);
  }

  const blockedBy = [...new Set(part.dependsOn)].flatMap((other) => turn.parts[other] ?? []);
  const text = paragraphs(
    part.body,
    `Part of #${number}`,
    ...blockedBy.map((other) => `Depends on #${other}`),
  );
  const issue = {
    title: part.title,
    body: withMarker(text, { id: `part-${number}-${stage.post.id}-${place}`, kind: 'part' }),
    labels: pickLabel !== null && includesName(labels, pickLabel) ? [pickLabel] : [],
    milestone,
  };
  return ask([{ type: 'create-part', issue, links: { parent: number, blockedBy } }], (created) =>
    withTurn(journal, turn, { parts: { ...turn.parts, [place]: created } }),
  );
}
