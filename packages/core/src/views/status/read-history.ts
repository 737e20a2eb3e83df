// What `agent-loop log` shows: the forge knows of every turn, and this machine has the whole of its own.

import { type LoggedTurn, readTurnLog } from '../../engine/turn-log.ts';
import type { Brief } from '../../model/brief.ts';
import { UsageError } from '../../model/errors.ts';
import type { Role } from '../../model/roles.ts';
import type { PullSnapshot } from '../../model/snapshot.ts';
import { type Spend, UNKNOWN_SPEND } from '../../ports/agents.ts';
import type { Forge } from '../../ports/forge.ts';
import type { ForgePorts } from '../../ports/ports.ts';
import { type Total, totalOf } from '../../rules/budgets/budget.ts';
import { readMarker } from '../../rules/protocol/marker.ts';
import { readPosts } from '../../rules/protocol/post.ts';
import { isTrusted, type TrustRules } from '../../rules/protocol/trust.ts';
import { visibleText } from '../../rules/text/visible-text.ts';
import { allLaunches, type LaunchRecord, readLaunchLogs } from '../../work/launch-records.ts';
import { isoTime } from './status.ts';

export interface PastTurn {
  role: Role;
  task: string;
  head: string | null;
  startedAt: string;
  /** This and the brief are known only where the turn ran. */
  durationMs: number | null;
  brief: Brief | null;
  spend: Spend;
  /** `posted` is what another machine's turn left on the forge. */
  ending: LoggedTurn['ending'] | { kind: 'posted'; text: string } | { kind: 'under-way' | 'unknown' };
}

export interface History {
  version: 1;
  issue: number | null;
  prs: number[];
  title: string;
  turns: PastTurn[];
  spend: Total;
}

export async function readHistory(
  { forge, store }: Pick<ForgePorts, 'forge' | 'store'>,
  rules: TrustRules,
  number: number,
): Promise<History> {
  const { name: repo } = await forge.repository();
  const named = await forge.snapshot(number);
  const issue = named ? named.linkedIssue : await forge.issue(number);
  const title = named?.pull.title ?? issue?.issue.title;
  if (title === undefined)
    throw new UsageError(`${repo} has no issue or pull request #${number}: check the number`);

  const onIssue = readPosts(issue?.comments ?? [], 'issue', rules);
  const snapshots = named ? [named] : await snapshotsOf(forge, allLaunches(readLaunchLogs(onIssue)));
  const posts = [...onIssue, ...snapshots.flatMap(({ comments }) => readPosts(comments, 'comment', rules))];
  const bodies = snapshots.flatMap(
    ({ pull }) => (isTrusted(pull.author, rules) && readMarker(pull.body)) || [],
  );
  const posted = new Map([...posts, ...bodies].map(({ marker, text }) => [marker?.id, text]));

  const prs = snapshots.map(({ pull }) => pull.number);
  const local = await readTurnLog(store, repo, [issue?.issue.number ?? [], prs].flat());
  const localJobs = new Set(local.map(({ brief }) => turnIdOf(brief.id)));
  const isUnderWay = ({ state, spend, expires }: LaunchRecord): boolean =>
    state === 'open' && spend === null && expires > forge.now();
  const launches = allLaunches(readLaunchLogs(posts)).filter(({ wasRefused, spend }) => !wasRefused || spend);
  // A job may take several launches. What it posted came of the last.
  const lastOfJob = new Map(launches.map((launch) => [turnIdOf(launch.id), launch]));
  const postOf = (launch: LaunchRecord): string | undefined =>
    lastOfJob.get(turnIdOf(launch.id)) === launch ? posted.get(turnIdOf(launch.id)) : undefined;
  const others = launches
    .filter((launch) => !localJobs.has(turnIdOf(launch.id)) || isUnderWay(launch))
    .map((launch) => fromForge(launch, isUnderWay(launch), postOf(launch)));
  const turns = [...local.map(fromLog), ...others].sort((left, right) =>
    left.startedAt.localeCompare(right.startedAt),
  );
  const spend = totalOf(turns.map((turn) => turn.spend));
  return { version: 1, issue: issue?.issue.number ?? null, prs, title: visibleText(title), turns, spend };
}

async function snapshotsOf(forge: Forge, launches: LaunchRecord[]): Promise<PullSnapshot[]> {
  const branches = [...new Set(launches.map(({ branch }) => branch))];
  const pulls = (await Promise.all(branches.map((branch) => forge.pullsFrom(branch)))).flat();
  const snapshots = await Promise.all(pulls.map(({ number }) => forge.snapshot(number, 'threads')));
  return snapshots.flatMap((snapshot) => snapshot ?? []);
}

/** The ids of a job's launches and briefs are its own with a count added. Its post has the id itself. */
export function turnIdOf(id: string): string {
  return id.replace(/-\d+(-retry)?$/, '');
}

function fromLog({ brief, startedAt, endedAt, spend, ending }: LoggedTurn): PastTurn {
  const { role, task, head = null } = brief;
  const durationMs = endedAt - startedAt;
  return { role, task, head, startedAt: isoTime(startedAt), durationMs, brief, spend, ending };
}

function fromForge(launch: LaunchRecord, isUnderWay: boolean, post: string | undefined): PastTurn {
  const { role, task, head, at, spend } = launch;
  const ending: PastTurn['ending'] =
    post === undefined
      ? { kind: isUnderWay ? 'under-way' : 'unknown' }
      : { kind: 'posted', text: visibleText(post) };
  const unknown = { durationMs: null, brief: null };
  return { role, task, head, startedAt: isoTime(at), ...unknown, spend: spend ?? UNKNOWN_SPEND, ending };
}
