import { basename, join } from 'node:path';
import {
  failureExcerpt,
  NEEDS_CONTAINMENT,
  OutsideCallError,
  type Proof,
  type ProofRequest,
  type Prover,
  proofOfChecks,
  type TreeRequest,
  UsageError,
} from '@agent-loop/core/internal';
import { tryGit } from '../git/git.ts';
import { removeAll } from '../state/files.ts';
import { withLock } from '../state/lock.ts';
import { explainingFileErrors } from '../state/store.ts';
import { type Clone, openClone, type WorkspaceOptions } from '../workspace/clone.ts';
import { fetchBranches, fetchCommit, fetchInto } from '../workspace/fetch.ts';
import { findCommit, inMirror, refOf, restoreMirror } from '../workspace/mirror.ts';
import { readRecord } from '../workspace/record.ts';
import { worktreeFolder } from '../workspace/worktree.ts';
import { findChangedExpectations } from './changed-expectations.ts';
import { ProofFolder } from './folder.ts';
import { judgeChecks } from './judge-checks.ts';
import { readReproFiles, runGate, runRepro } from './repros.ts';
import { openResults } from './results.ts';
import { Runner } from './runner.ts';
import { changedFiles } from './trees.ts';
import { findUnguarded } from './unguarded.ts';

const MAX_OUTPUT = 4000;

export interface GitProver extends Prover {
  /** For two commits of the user's checkout, which is only read. `base` is a commit here. */
  proveLocal(request: Omit<ProofRequest, 'branches'>): Promise<Proof>;
}

export function createProver(options: WorkspaceOptions): GitProver {
  let opened: Clone | undefined;

  function atClone<Value>(work: (clone: Clone) => Promise<Value>, mirror?: string): Promise<Value> {
    async function enter(): Promise<Value> {
      opened ??= await openClone(options);
      const clone = mirror ? { ...opened, mirror: join(opened.folder, mirror) } : opened;
      await restoreMirror(clone);
      return work(clone);
    }
    return explainingFileErrors(options.home, enter());
  }

  return {
    prove: (request) =>
      atClone(async (clone) => {
        const base = (await fetchBranches(clone, [...request.branches, request.base])).tips.get(request.base);
        if (request.branches.length === 0) await fetchCommit(clone, request.head);
        return base && (await findCommit(clone, request.head)) ? prove(clone, { ...request, base }) : null;
      }),
    // A mirror of its own, since the checkout may be shallow and have commits that origin lacks.
    proveLocal: (request) =>
      atClone(async (clone) => {
        const refspecs = [
          `+${request.head}:refs/proof/head`,
          `+${request.base}:${refOf(clone.defaultBranch)}`,
        ];
        await fetchInto(clone, clone.checkout.root, [...refspecs, '+refs/tags/*:refs/tags/*']);
        return prove(clone, { ...request, branches: [] });
      }, 'checkout.git'),
    readReproFiles: (request) =>
      atClone(async (clone) => {
        const place = worktreeFolder(clone, basename(request.workdir));
        const record = await readRecord(place);
        return record
          ? readReproFiles({ ...place, record }, request)
          : { kind: 'refused', problem: 'its folder is gone' };
      }),
    reproduce: (request) =>
      atClone(async (clone) => {
        if (request.branches.length === 0 && !clone.localBase) await fetchCommit(clone, request.head);
        if (!(await findCommit(clone, request.head))) await fetchBranches(clone, request.branches);
        if (!(await findCommit(clone, request.head))) return null;
        return withRunner(clone, request, async (runner) => {
          const runs = [];
          for (const repro of request.repros)
            runs.push(shortened(await (request.areGates ? runGate : runRepro)(runner, request.head, repro)));
          return runs;
        });
      }),
  };
}

async function prove(clone: Clone, request: ProofRequest): Promise<Proof> {
  const { head, name, gates } = request;
  const base = (await tryGit(['merge-base', request.base, head], inMirror(clone))).stdout.trim();
  if (base === '') {
    throw new OutsideCallError(
      'the change shares no commit with its base: in a shallow clone, run `git fetch --unshallow`',
      'refused',
    );
  }
  const change = { base, head, files: await changedFiles(clone, base, head) };
  return withRunner(clone, request, async (runner) => {
    const judged = await judgeChecks(runner, change, request);
    const checks = judged.checks.map(shortened);
    if (request.stopsAtRefuted && checks.some(({ verdict }) => verdict === 'refuted'))
      return proofOfChecks(head, checks);
    const expectations = await findChangedExpectations(runner, change, gates, [...judged.passing.keys()]);
    return {
      head,
      checks,
      changedExpectations: expectations.map(shortened),
      ...(await findUnguarded(runner, change, name, judged)),
    };
  });
}

/** The folder is never under the user's checkout, where a module could be found one level up. */
function withRunner<Value>(
  shared: Clone,
  { name, setUp }: TreeRequest,
  work: (runner: Runner) => Promise<Value>,
): Promise<Value> {
  const ownCaches = join(shared.folder, 'proof-caches', name);
  const clone = setUp.isContribution ? setApart(shared, ownCaches) : shared;
  const place = worktreeFolder({ ...clone, worktreeRoot: join(clone.folder, 'proof') }, name);
  return withLock(join(clone.folder, 'locks', `${place.id}.lock`), clone.signal, async () => {
    const { copyFiles, install, preGate } = setUp;
    const results = await openResults(join(clone.folder, 'proof-results'), [copyFiles, install, preGate]);
    const folder = new ProofFolder(place, setUp);
    try {
      return await work(new Runner(clone, folder, results));
    } finally {
      await folder.close();
      await removeAll(ownCaches);
    }
  });
}

/** What a contributor's code wrote into the shared caches would run in later turns, beside the model's key. */
function setApart(clone: Clone, ownCaches: string): Clone {
  if (clone.sandbox === null) throw new UsageError(`${NEEDS_CONTAINMENT}: set that, and start again`);
  return { ...clone, sandbox: { ...clone.sandbox, ownCaches } };
}

function shortened<Value extends { output?: string }>(value: Value): Value {
  return value.output === undefined ? value : { ...value, output: failureExcerpt(value.output, MAX_OUTPUT) };
}
