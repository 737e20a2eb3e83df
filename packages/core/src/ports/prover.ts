import type { GivenCheck, Proof, Repro, ReproRun } from '../model/proof.ts';

/** How a fresh checkout is made fit to run a check. */
export interface TreeSetUp {
  copyFiles: string[];
  install: string | null;
  /** Runs after the install in every tree, so that a project can be built. */
  preGate: string | null;
  /** Of each command. */
  timeoutMs: number;
  /** The operator's own commands besides. In the sandbox only the files that those name are opened, never an agent's. */
  ownCommands?: string[];
  /** The code is a contributor's: it runs in the sandbox or not at all, with no secret and no shared cache. */
  isContribution?: boolean;
}

export interface TreeRequest {
  /** Letters, digits and dashes. A later head under the same name builds on what the last one showed. */
  name: string;
  /** A commit that the workspace has made, or that is on one of `branches`. */
  head: string;
  /** Branches of `origin` to fetch. With none, `head` is asked for by its id. */
  branches: string[];
  setUp: TreeSetUp;
}

export interface ProofRequest extends TreeRequest {
  /** The branch that the change merges into. */
  base: string;
  checks: GivenCheck[];
  /** The gates as one command. It runs the old versions of changed tests. */
  gates: string | null;
  /** Take the gates for the one check. */
  provesGates?: boolean;
  /** For repeating runs and undoing hunks. */
  budgetMs: number;
  /** The work goes back over a refuted check, so nothing more is looked for then. */
  stopsAtRefuted?: boolean;
  /** The executor's worktree. A check that fails in a clean tree is tried there. */
  workdir?: string;
}

export interface ReproFilesRequest {
  /** The reviewer's worktree. */
  workdir: string;
  paths: string[];
}

export type ReproFiles = { kind: 'read'; files: Repro['files'] } | { kind: 'refused'; problem: string };

/** Runs checks and repros as gates are run, in trees that no agent has touched. */
export interface Prover {
  /** Null when the head or the base is not there: it moved while we looked. */
  prove(request: ProofRequest): Promise<Proof | null>;
  readReproFiles(request: ReproFilesRequest): Promise<ReproFiles>;
  /** One run for each repro, in order. Null when the head is not there. Gates run afresh, and go by their exit code. */
  reproduce(request: TreeRequest & { repros: Repro[]; areGates?: boolean }): Promise<ReproRun[] | null>;
}
