// Greploop in a checkout that its user also edits, with a reviewer that is paid for each run.
import {
  type Agents,
  type CheckoutEdits,
  type CommitFacts,
  createEngine,
  createGreploop,
  driveHeadless,
  type Finding,
  type GreploopReport,
  type LocalReview,
  type LocalReviewer,
  single,
} from '@agent-loop/core/internal';
import type { Life } from './life.ts';
import type { Command } from './machine.ts';
import { MINUTE, SECOND } from './timeline.ts';
import { diffOf } from './workspace.ts';
import type { World } from './world.ts';

const PLACE = { root: 'clone', branch: 'feature' };
const USERS_FILE = 'notes.txt';

/** The checkout and the reviewer's service, which outlive each process. */
class Branch {
  head: string;
  readonly changes = new Map<string, string>();
  readonly facts = new Map<string, CommitFacts>();
  /** The newest run of each commit. */
  readonly runs = new Map<string, { id: string; review: LocalReview }>();

  constructor(private readonly world: World) {
    this.head = world.repo.push(PLACE.branch);
  }

  edit(path: string): void {
    this.changes.set(path, String(this.world.repo.state.nextId()));
  }

  commit(paths: string[], message: string): string {
    const parents = [this.head];
    this.head = this.world.repo.state.commits.add(parents);
    this.facts.set(this.head, { parents, message, diff: diffOf(paths) });
    for (const path of paths) this.changes.delete(path);
    return this.head;
  }
}

function checkoutEdits(world: World, life: Life, branch: Branch): CheckoutEdits {
  const refuseUsersFile = (paths: string[]): void => {
    if (paths.includes(USERS_FILE)) world.violate('lost-edit', `greploop took the user's ${USERS_FILE}`);
  };
  return {
    async state() {
      const changes = [...branch.changes].map(([path, stamp]) => ({ path, stamp }));
      return { branch: PLACE.branch, head: branch.head, changes, setup: '' };
    },
    commitFacts: async (commit) => branch.facts.get(commit) ?? { parents: [], message: '', diff: '' },
    pendingDiff: async (paths) => diffOf(paths),
    async commitEdits({ paths, message, expected }) {
      await life.mayDie('before it commits');
      if (expected.head !== branch.head) return { kind: 'changed' };
      if (world.strikes('agentMishaps')) return { kind: 'refused', output: 'the hook says no' };
      refuseUsersFile(paths);
      const head = branch.commit(paths, message);
      world.note(life.name, `commits ${head.slice(0, 7)}`);
      await life.mayDie('right after that');
      return { kind: 'committed', head };
    },
    async setAside({ name, paths }) {
      refuseUsersFile(paths);
      for (const path of paths) branch.changes.delete(path);
      return name;
    },
  };
}

function reviewer(world: World, life: Life, { runs }: Branch, cap: number): LocalReviewer {
  const { dice } = world;
  function newReview(head: string): LocalReview {
    const findings = Array.from({ length: dice.between(0, 3) }, (_, index): Finding => {
      const id = `${head.slice(0, 7)}-${index}`;
      const place = { path: `file-${id}.js`, startLine: 1, endLine: 1, side: 'new' } as const;
      return { id, ...place, severity: 'P1', isSecurity: false, body: `Fault ${id}`, suggestion: null };
    });
    return { findings, confidence: findings.length > 0 ? dice.between(3, 4) : 5, summary: '', warnings: [] };
  }
  return {
    async findEarlierRun({ head }) {
      const id = runs.get(head)?.id;
      return id === undefined ? { kind: 'none' } : { kind: 'run', id };
    },
    async review({ head, earlierRun }) {
      const known = runs.get(head);
      if (known && earlierRun.kind === 'run' && earlierRun.id === known.id)
        world.violate('paid-twice', `${head.slice(0, 7)} is reviewed again`);
      const run = known ?? { id: `run-${runs.size}`, review: newReview(head) };
      runs.set(head, run);
      if (runs.size > cap)
        world.violate('unbounded', `${runs.size} reviews are paid for, and the cap is ${cap}`);
      await life.sleep(dice.between(10 * SECOND, 2 * MINUTE));
      await life.mayDie('before it reads the review');
      world.note(
        life.name,
        `has a review of ${head.slice(0, 7)} with ${run.review.findings.length} findings`,
      );
      return run.review;
    },
  };
}

/** The agent works in the checkout itself. */
function inCheckout(agents: Agents, branch: Branch): Agents {
  return {
    ...agents,
    async launch(brief, order) {
      const launch = await agents.launch(brief, order);
      if (brief.task === 'fix' && !['outage', 'usage-limit'].includes(launch.ending.kind))
        for (const { path } of brief.findings ?? []) branch.edit(path);
      return launch;
    },
  };
}

export function greploop(world: World): Command {
  const { dice, truth, config, timeline } = world;
  const branch = new Branch(world);
  const maxReviews = dice.between(1, 4);
  const editsAt = dice.chance(0.3) ? dice.between(15 * SECOND, 5 * MINUTE) : null;
  if (editsAt !== null)
    timeline.after(editsAt, () => {
      branch.edit(USERS_FILE);
      world.note('user', `edits ${USERS_FILE}`);
    });

  return {
    name: 'greploop',
    async start({ ports: { forge: _, ...ports }, life, startId, options }) {
      const local = {
        ...ports,
        agents: inCheckout(ports.agents, branch),
        checkoutEdits: checkoutEdits(world, life, branch),
        localReviewer: reviewer(world, life, branch, maxReviews),
      };
      // Greploop starts only in a checkout without the user's edits.
      branch.changes.delete(USERS_FILE);
      const asked = { base: null, turnedDown: [], answer: null, commitTimeoutMs: MINUTE };
      const loop = createGreploop(PLACE, { id: startId, maxReviews, budget: config.issueBudget, ...asked });
      const end = await driveHeadless(single(createEngine(loop, local)), local, options).catch((error) => {
        // A restart may find the edits of a loop that had already given up, which are the user's to sort out.
        if (!String(error).includes('the worktree is dirty') || branch.changes.size === 0) throw error;
      });
      const outcome = (end?.ending as GreploopReport | undefined)?.outcome ?? 'dirty';
      world.note(life.name, `ends: greploop is ${outcome}`);
      const findings = branch.runs.get(branch.head)?.review.findings;
      if (outcome === 'complete' && (!findings || findings.some(({ id }) => !truth.setAside.has(id))))
        world.violate('false-clean', `${branch.head.slice(0, 7)} is called clean, and no review says so`);
    },
  };
}
