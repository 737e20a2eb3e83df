import {
  type Agents,
  type Brief,
  type Launch,
  type LaunchEnding,
  UNKNOWN_SPEND,
} from '@agent-loop/core/internal';
import type { Life } from './life.ts';
import { proposalFor } from './proposals.ts';
import { CRITERIA } from './prover.ts';
import { MINUTE, SECOND } from './timeline.ts';
import { REQUEST } from './truth.ts';
import type { Worktree } from './workspace.ts';
import type { World } from './world.ts';

/** What a machine keeps through a crash. */
export interface AgentFiles {
  worktrees: Map<string, Worktree>;
  results: Map<string, LaunchEnding>;
}

const MISHAPS: [LaunchEnding, ...LaunchEnding[]] = [
  { kind: 'failed', problem: 'it crashed' },
  { kind: 'result', result: { outcome: 'nonsense' } },
  { kind: 'result', result: { outcome: 'question', question: 'Which?', context: '', replyWith: 'a or b' } },
  { kind: 'result', result: { outcome: 'blocked', reason: 'there is no database' } },
];

function answerTo(sections: Brief['sections']): string {
  return `Done ${sections.flatMap(({ text }) => text.match(REQUEST) ?? []).join(' ')}`;
}

/** Stand-ins for the agents. They answer exactly the requests that their brief shows as open. */
export function simulatedAgents(world: World, life: Life, { worktrees, results }: AgentFiles): Agents {
  const { dice, truth } = world;

  function triage({ findings = [] }: Brief): object {
    const verdicts = findings.map(({ id, severity }) => {
      const verdict = dice.chance(0.7) ? 'fix' : dice.oneOf(['rejected', 'deferred']);
      // A grave finding is the operator's to set aside, and ours never does.
      if (verdict !== 'fix' && severity !== 'P0') truth.setAside.add(id);
      return { id, verdict, basis: 'fact', evidence: 'a.js:1 checks the bound' };
    });
    return { outcome: 'triaged', verdicts };
  }

  function resultOf(brief: Brief): object {
    const proposal = proposalFor(world, brief);
    if (proposal) return proposal;
    if (brief.task === 'triage') {
      // What the operator wrote under an escalation is answered by the new verdict.
      truth.notePost(answerTo(brief.sections.filter(({ title }) => title.startsWith('Open'))));
      return triage(brief);
    }
    // The whole thread is a first attempt's task.
    const open = brief.sections.filter(({ title }) => brief.task === 'implement' || title.startsWith('Open'));
    const summary = answerTo(open);
    if (brief.role !== 'executor') {
      const finding = { title: 'A fault', evidence: summary };
      if (world.strikes('findings'))
        return { outcome: 'findings', findings: Array(dice.between(1, 3)).fill(finding) };
      truth.noteApproval(brief);
      return { outcome: 'approve', summary, criteria: [] };
    }
    const worktree = worktrees.get(brief.workdir);
    const isEditing = brief.task !== 'address' || dice.chance(0.7);
    if (worktree && isEditing) worktree.isDirty = true;
    if (brief.task === 'fix') {
      // Steering is answered by the round that had it.
      truth.notePost(summary);
      return { outcome: 'done', summary, files: brief.findings?.map(({ path }) => path) };
    }
    const flakes = isEditing ? [] : [{ check: 'test', evidence: 'it timed out' }];
    const replies = brief.threads?.map(({ id }) => ({
      id,
      text: answerTo(open.filter(({ title }) => title.endsWith(`thread ${id}`))),
    }));
    return { outcome: 'done', summary, criteria: world.hasChecks ? CRITERIA : [], replies, flakes };
  }

  function launchOf(ending: LaunchEnding): Launch {
    return { ending, spend: UNKNOWN_SPEND, durationMs: 0, refusedCommands: [] };
  }

  const fallbacks = dice.chance(0.5) ? ['spare'] : [];
  const resets = new Map<string, number>();
  const interrupts = new Map<string, () => void>();

  return {
    nameFor: () => 'agent',
    fallbacksFor: () => fallbacks,
    interrupt: (brief) => interrupts.get(brief.id)?.(),
    async launch(brief, order) {
      results.delete(brief.id);
      const agent = order?.agent ?? 'agent';
      if (life.now() < (resets.get(agent) ?? 0))
        world.violate('at-limit', `${agent} is launched before its reset`);
      if (world.strikes('agentMishaps')) {
        const resetsAt = life.now() + dice.between(MINUTE, 10 * MINUTE);
        resets.set(agent, resetsAt);
        return launchOf({ kind: 'usage-limit', resetsAt });
      }
      if (world.strikes('failedCalls')) return launchOf({ kind: 'outage', detail: '529' });
      world.orders.forgiveSteered(brief);
      truth.noteLaunch(brief);
      const startedAt = life.now();
      const job = truth.jobOf(brief);
      if (brief.role === 'executor') truth.executors.begin(life, job);
      const ms = dice.between(2 * SECOND, 90 * SECOND);
      const hasFinished = await world.orders.work(brief, life, ms, (end) => interrupts.set(brief.id, end));
      if (brief.role === 'executor') truth.executors.end(life, job);
      if (!hasFinished) return launchOf({ kind: 'interrupted' });
      const ending: LaunchEnding = world.strikes('agentMishaps')
        ? dice.oneOf(MISHAPS)
        : { kind: 'result', result: resultOf(brief) };
      if (ending.kind === 'failed' && life.hasSleptSince(startedAt)) truth.forgive(brief);
      results.set(brief.id, ending);
      return launchOf(ending);
    },
    recover: async (brief) => launchOf(results.get(brief.id) ?? { kind: 'interrupted' }),
  };
}
