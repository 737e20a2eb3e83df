// What every loop on a job has in common: its journal, its books, its turns and their cost.

import { type Act, act, type Loop, type Step } from '../engine/loop.ts';
import type { StoreKey } from '../ports/machine.ts';
import type { ForgePorts } from '../ports/ports.ts';
import { NEW_CHECKOUT } from './checkout.ts';
import type { Job } from './job.ts';
import { BLANK_JOURNAL, type Journal, withTrouble } from './journal.ts';
import { JOURNAL_FORMAT } from './journal-format.ts';
import { nextLogWrite } from './launch-records.ts';
import { charged } from './lease.ts';
import { copyLease } from './lease-copy.ts';
import { readMaterials } from './materials.ts';
import { reasonToCallOff } from './orders.ts';
import { recordsToShow } from './ownership.ts';
import { publishProof } from './proof/publish.ts';
import { readViewer } from './proof/sources.ts';
import { acceptTurn, needsMaterials } from './turn.ts';

interface Particulars<Read extends Job, Ending> {
  key: StoreKey;
  read(ports: ForgePorts, journal: Journal): Promise<Read>;
  /** A wait's `until` is by the forge's clock. */
  decide(job: Read, journal: Journal): Step<Journal, Ending>;
}

export function createJobLoop<Read extends Job, Ending>({
  key,
  read,
  decide,
}: Particulars<Read, Ending>): Loop<Read, Journal, Ending, ForgePorts> {
  return {
    key,
    format: JOURNAL_FORMAT,
    blank: BLANK_JOURNAL,
    async read(ports, journal) {
      const found = await read(ports, journal);
      return withMaterials(ports, { ...found, viewer: await readViewer(ports.forge, found) }, journal);
    },
    complete: withMaterials,
    stillServes: (job, { turn, merging }) =>
      // A merge rests on a snapshot of a moment ago, and a new branch on a look at which names are taken.
      merging === null &&
      (turn !== null || job.open !== null) &&
      (job.materials !== null || !needsMaterials(turn)),
    decide(job, journal, now) {
      const step = decide(job, journal);
      // The driver sleeps by our clock.
      return step.kind === 'wait' && step.until !== null
        ? { ...step, until: step.until + now - job.now }
        : step;
    },
    accept: acceptTurn,
    charge: ({ turn, ...journal }, { spend, counts, wasCutShort }) => ({
      ...journal,
      launches: charged(journal.launches, spend, counts),
      // Its worktree may be gone by the next launch.
      turn: turn && wasCutShort ? { ...turn, checkout: NEW_CHECKOUT } : turn,
    }),
    reasonToCallOff,
    refused: withTrouble,
  };
}

async function withMaterials<Read extends Job>(
  ports: ForgePorts,
  job: Read,
  { turn }: Journal,
): Promise<Read> {
  return job.materials === null && needsMaterials(turn)
    ? { ...job, materials: await readMaterials(ports, job, turn) }
    : job;
}

/** Brings the launch records up to date and clears worktrees away, before anything is decided. */
export function keepBooks(job: Job, journal: Journal): Act<Journal> | null {
  const { turn, launches, spent } = journal;
  const write = job.lease.place && nextLogWrite(recordsToShow(job, journal), job.lease.place);
  if (write) return act([write], journal);
  const next = copyLease(job, journal) ?? publishProof(job, journal);
  if (next || turn !== null || launches.length + spent.length === 0) return next;
  return act(
    spent.map((request) => ({ type: 'remove', request })),
    { ...journal, launches: [], spent: [] },
  );
}

/** Where the forge wants conversations resolved, those that we or the bot opened need no person once answered. */
export function resolveThreads({ open }: Job, journal: Journal): Act<Journal> | null {
  if (!open?.threadsToResolve.length) return null;
  const { number } = open.snapshot.pull;
  return act(
    open.threadsToResolve.map((thread) => ({ type: 'resolve-thread', number, thread })),
    journal,
  );
}
