import { expect } from 'vitest';
import { IMPLEMENTED, type Script } from '../run/project.ts';
import type { Machine } from '../support/world.ts';

/** A gate that fails when a file in uses/ names a file that is not there. */
export const GATED = {
  config: { 'quality-gates': 'sh gate.sh' },
  files: {
    'gate.sh': 'for name in $(cat uses/*); do test -f "$name" || { echo "missing: $name"; exit 1; }; done\n',
    'uses/first': 'README.md\n',
    'old.txt': 'old\n',
  },
};

/** Git merges it with the pull request below, and the gate then fails. */
export const RENAME = { 'old.txt': null, 'new.txt': 'old\n' };

export const USES_OLD: Script = {
  implement({ brief, write }) {
    write({ [`uses/issue-${brief.issue}`]: 'old.txt\n' });
    return IMPLEMENTED;
  },
  address({ brief, write }) {
    write({ [`uses/issue-${brief.issue}`]: 'new.txt\n' });
    return { outcome: 'done', summary: 'Follows the rename.' };
  },
};

export async function explained(machine: Machine, pull: number) {
  const { stdout, stderr } = await machine.cli(['explain', String(pull), '--json']);
  expect(stdout, stderr).not.toBe('');
  const { ready, turn, reasons, notes } = JSON.parse(stdout);
  return {
    ready,
    turn,
    codes: reasons.map(({ code }) => code),
    notes: notes.filter((note) => note.includes('main')),
  };
}

export function count(text: string, part: string): number {
  return text.split(part).length - 1;
}
