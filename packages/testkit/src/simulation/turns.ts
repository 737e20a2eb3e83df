// Whether every issue is somebody's, and whether all have come to rest.
import { BLANK_JOURNAL, findNeed, type Need, readAsOnlooker } from '@agent-loop/core/internal';
import { assessBy } from './commands.ts';
import { issueOf } from './truth.ts';
import type { World } from './world.ts';

async function needOf({ repo, config, truth, timeline }: World, issue: number): Promise<Need> {
  const { name, defaultBranch } = repo.state.repository;
  const situation = await readAsOnlooker(
    repo.forge(),
    {
      repo: name,
      defaultBranch,
      config: () => config,
      assess: assessBy(timeline.clock),
    },
    { number: issue, pull: truth.ourPulls(issue).at(-1)?.number ?? null },
  );
  return findNeed(situation, BLANK_JOURNAL);
}

/** A wait must be on the operator, have a deadline, or be the queue's. */
export async function checkTurns(world: World): Promise<void> {
  for (const issue of world.truth.issues.keys()) {
    const need = await needOf(world, issue);
    // The pull request that is ahead in line is checked in its own right.
    if ('isForBot' in need || 'ahead' in need) continue;
    if (need.kind === 'wait' && need.until === null && need.on !== 'operator' && need.on !== 'nobody')
      world.violate('nobodys-turn', `#${issue} waits without a deadline: ${need.reason}`);
  }
}

/** Null when every issue is merged, with the operator, or queued behind one that is. */
export async function findUnsettled(world: World): Promise<string | null> {
  for (const issue of world.truth.issues.keys()) {
    const problem = await whyUnsettled(world, issue);
    if (problem) return `#${issue} ${problem}`;
  }
  return null;
}

/** Waiting in line is right only if the line leads to a pull request that the operator has been asked to deal with. */
async function isInLineForOperator(world: World, need: Need, passed: number[] = []): Promise<boolean> {
  const { repo, config } = world;
  const ahead = need.kind === 'wait' && need.ahead;
  if (!ahead || passed.includes(ahead) || repo.pull(ahead).state !== 'open') return false;
  if (repo.labels(ahead).includes(config.needsOperatorLabel)) return true;
  return isInLineForOperator(world, await needOf(world, issueOf(repo.pull(ahead))), [...passed, ahead]);
}

async function whyUnsettled(world: World, issue: number): Promise<string | null> {
  const { repo, config, truth } = world;
  const isOpen = (number: number): boolean => repo.state.record(number).item.state === 'open';
  const has = (number: number, label: string): boolean => repo.labels(number).includes(label);
  if (!isOpen(issue)) return has(issue, config.inProgressLabel) ? 'is merged and still in progress' : null;
  if (has(issue, config.blockedLabel)) return null;

  const pull = truth.ourPulls(issue).find(({ state }) => state === 'open');
  const need = await needOf(world, issue);
  if (need.kind === 'wait' && need.on === 'nobody' && !has(issue, config.needsOperatorLabel)) {
    const dependency = truth.issues.get(issue);
    const waiting = truth.ourPulls().filter(({ state }) => state === 'open');
    const isQueued = (dependency && isOpen(dependency)) || waiting.length >= config.maxOpenPrs;
    return isQueued ? null : 'could start, and does not';
  }
  if (await isInLineForOperator(world, need)) return null;
  if (need.kind !== 'wait' || need.on !== 'operator') return `still needs ${JSON.stringify(need)}`;
  if (!has(pull?.number ?? issue, config.needsOperatorLabel))
    return `lacks the label, although ${need.reason}`;
  if (!pull || !need.reason.startsWith('ready')) return null;
  const [unanswered] = truth.unanswered(pull);
  if (unanswered) return `counts as ready, and ${unanswered} has no answer`;
  return truth.calledReady.get(pull.number) === pull.head ? null : 'is ready, and nobody said so';
}
