import { type Explanation, oneLine, shortSha } from '@agent-loop/core/internal';
import type { Context } from '../context.ts';
import { type Line, show } from '../terminal/layout.ts';

const REASONS_SHOWN = 30;

const TURNS: Record<Explanation['turn'], string> = {
  executor: "It is the executor's turn.",
  reviewer: "It is the reviewer's turn.",
  qa: "It is QA's turn.",
  operator: "It is the operator's turn.",
  wait: 'It is waiting for the forge or for CI.',
  none: "It is nobody's turn.",
};

export function showExplanation(explanation: Explanation, context: Context): void {
  const { number, title, head, ready, turn, reasons, notes } = explanation;
  const whose = turn === 'wait' && !head ? 'It is waiting.' : TURNS[turn];
  const verdict: Line = ready
    ? { text: `Ready at ${shortSha(head)}. It is the operator's turn, to merge.`, style: 'green' }
    : { text: `Not ready${head && ` at ${shortSha(head)}`}. ${whose}`, style: 'yellow' };
  const details = reasons.slice(0, REASONS_SHOWN).map(({ code, message, owner, until }) => {
    const deadline = until === undefined ? '' : `, until ${until.slice(0, 16).replace('T', ' ')} UTC`;
    return { lead: `  ${owner.padEnd(10)}`, text: oneLine(`${message}${deadline} (${code})`) };
  });
  const more = reasons.length - details.length;
  show(
    [
      { lead: `#${number} `, text: oneLine(title), style: 'bold' },
      verdict,
      ...details,
      ...(more > 0 ? [{ lead: '  ', text: `and ${more} more; --json lists them all` }] : []),
      ...notes.map((note) => ({ lead: `  ${'note'.padEnd(10)}`, text: oneLine(note) })),
    ],
    context,
  );
}
