// The project of project.ts, in memory.
import type { MemoryRun, Setting } from './memory-run.ts';

const DONE = { outcome: 'done', summary: 'Done.', criteria: [] };

/** The gate fails when a file in uses/ names a file that is not there. */
export const GATED: Setting = {
  block: 'quality-gates: make check',
  files: { 'old.txt': 'old' },
  passes: (tree) =>
    Object.entries(tree).every(([path, name]) => !path.startsWith('uses/') || !name || tree[name]),
  answer({ task, issue }) {
    if (task === 'review') return { result: { ...DONE, outcome: 'approve' } };
    return { result: DONE, files: { [`uses/${issue}`]: task === 'implement' ? 'old.txt' : 'new.txt' } };
  },
};

/** Whether a ready notice has been sent whose id ends with this commit: the head, or the base that was tried. */
export function isToldReady({ notifications }: MemoryRun, pull: number, commit: string): boolean {
  return [...notifications.keys()].some((id) => RegExp(`^ready \\S+#${pull} .*${commit}$`).test(id));
}
