import { isManifest, type Trial } from '@agent-loop/core/internal';
import type { Clone } from '../workspace/clone.ts';
import { baseWith, type Change, editTree, type Tree } from './trees.ts';

type TreeOfTrial = (trial: Exclude<Trial, 'worktree'>) => Promise<Tree | null>;

/** Each tree is made when a verdict first asks for it. Null where this change has no such tree. */
export function trialTrees(clone: Clone, change: Change): TreeOfTrial {
  const tests = change.files.filter(({ kind }) => kind === 'test');
  const manifests = change.files.filter(({ path, kind }) => kind !== 'test' && isManifest(path));
  const trees = new Map<Trial, Promise<Tree | null>>();

  async function make(trial: Parameters<TreeOfTrial>[0]): Promise<Tree | null> {
    switch (trial) {
      case 'head':
      case 'after-gates':
        return editTree(clone, change.head);
      case 'base':
        return baseWith(clone, change, tests);
      case 'base-with-own-tests':
        return tests.length === 0 ? null : editTree(clone, change.base);
      case 'base-with-dependencies':
        return manifests.length === 0 ? null : baseWith(clone, change, [...tests, ...manifests]);
      case 'zeroed':
      case 'reverted': {
        // The grammars are large, and most proofs never need them.
        const { emptiedFiles } = await import('./functions/emptied-files.ts');
        const put = await emptiedFiles(clone, change.files, trial);
        return put.length === 0 ? null : editTree(clone, change.head, { put });
      }
    }
  }

  return (trial) => {
    const tree = trees.get(trial) ?? make(trial);
    trees.set(trial, tree);
    return tree;
  };
}
