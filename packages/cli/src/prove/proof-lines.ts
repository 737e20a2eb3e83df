import {
  describePlace,
  describeUntried,
  failureExcerpt,
  type JudgedCheck,
  type Proof,
  type ProofVerdict,
  tallyOf,
} from '@agent-loop/core/internal';
import type { Line } from '../terminal/layout.ts';

const MAX_OUTPUT = 1200;
const INDENT = ' '.repeat('inconclusive  '.length);
const STYLES: Record<ProofVerdict, Line['style']> = {
  shown: 'green',
  kept: 'green',
  refuted: 'red',
  inconclusive: 'yellow',
  unproven: 'yellow',
};

export function proofLines(proof: Proof): Line[] {
  const { checks, changedExpectations, unguarded } = proof;
  const untried = describeUntried(proof);
  return [
    ...checks.flatMap(checkLines),
    ...section(
      'Changed expectations: the old version of each test fails with the change.',
      changedExpectations.flatMap(({ path, output }) => [
        { lead: '  ', text: path },
        ...outputLines(output, '    '),
      ]),
    ),
    ...section(
      'Unguarded changes: no check fails when one of these is undone.',
      unguarded.map((place) => ({ lead: '  ', text: describePlace(place) })),
    ),
    { text: '' },
    { text: `${proof.head.slice(0, 7)}: ${tallyOf(checks)}.${untried ? ` ${untried}` : ''}`, style: 'bold' },
  ];
}

function checkLines({ verdict, command, criterion, reason, output }: JudgedCheck): Line[] {
  return [
    {
      lead: verdict.padEnd(INDENT.length),
      text: (command ?? criterion).replaceAll('\n', ' '),
      style: STYLES[verdict],
    },
    { lead: INDENT, text: reason },
    ...outputLines(output, INDENT),
  ];
}

function outputLines(output: string | undefined, indent: string): Line[] {
  if (!output) return [];
  return failureExcerpt(output, MAX_OUTPUT)
    .split('\n')
    .map((text) => ({ lead: `${indent}| `, text, style: 'dim' }));
}

function section(heading: string, lines: Line[]): Line[] {
  return lines.length === 0 ? [] : [{ text: '' }, { text: heading, style: 'bold' }, ...lines];
}
