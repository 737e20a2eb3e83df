import { describeNeed, oneLine, type Preview } from '@agent-loop/core/internal';
import type { Line } from '../terminal/layout.ts';

/** The queue and the next step of everything, as `run --dry-run` prints them. */
export function describePreview({ underWay, queue, room }: Preview): Line[] {
  const started = new Set(underWay.map(({ job }) => job.ref.number));
  const steps = underWay.map(({ job: { ref, open }, need }) => {
    const pull = open?.snapshot.pull.number ?? ref.number;
    return `#${ref.number}${pull === ref.number ? '' : ` (pull request #${pull})`}  ${describeNeed(need)}`;
  });
  const next = queue.startable.map(({ number, title }, index) => {
    return `#${number}  ${title}: ${index < room ? 'claim it, then implement' : 'waits for max-open-prs'}`;
  });
  const held = queue.held
    .filter(({ issue }) => !started.has(issue.number))
    .map(({ issue, reason }) => `#${issue.number}  ${reason.message}`);
  const groups: [string, string[]][] = [
    ['Under way', steps],
    ['Queue', next.length > 0 ? next : ['nothing can start now']],
    ['Held back', held],
  ];
  const shown = groups.filter(([, lines]) => lines.length > 0);
  return [
    ...shown.flatMap(([heading, lines]) => [
      { text: heading },
      ...lines.map((line) => ({ lead: '  ', text: oneLine(line) })),
    ]),
    { text: 'Dry run: nothing was written.' },
  ];
}
