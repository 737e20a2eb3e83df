import type { Issue, Pull } from '../../model/snapshot.ts';
import type { Forge } from '../../ports/forge.ts';
import type { Config } from '../../rules/config/config.ts';
import { needsPlan } from '../../rules/proposals/stage.ts';
import { closedIssues } from '../../rules/protocol/links.ts';
import { readMarker } from '../../rules/protocol/marker.ts';
import { includesName, mayCheckOut } from '../../rules/protocol/trust.ts';
import { readTakenUp } from '../../work/contribution/taken-up.ts';

/** A job as the lists show it, without a snapshot. */
export interface ListedJob {
  number: number;
  pull: number | null;
  /** Changes whenever the lists show something new about it. */
  stamp: string;
  /** An executor's open pull request, or its waiting plan, that is not parked: it counts toward `max-open-prs`. */
  isWaitingPull: boolean;
  needsOperator: boolean;
}

/** Everything that has been started and is not cleared away, lowest number first. */
export async function readOverview(
  forge: Forge,
  repo: string,
  config: Config,
  named: readonly number[] = [],
): Promise<ListedJob[]> {
  const [issues, pulls, closed] = await Promise.all([
    forge.openIssues(),
    forge.openPulls(),
    forge.closedIssuesLabelled(config.inProgressLabel),
  ]);
  const has = (item: Issue | Pull | undefined, label: string): boolean =>
    item !== undefined && includesName(item.labels, label);
  const issuesByNumber = new Map([...issues, ...closed].map((issue) => [issue.number, issue]));
  const entries = new Map<number, ListedJob>();
  const add = (number: number, issue: Issue | undefined, pull: Pull | undefined): void => {
    const isExecutors =
      has(issue, config.inProgressLabel) ||
      (pull !== undefined && mayCheckOut(pull, config) && readMarker(pull.body)?.marker?.kind === 'pull');
    const isParked = has(issue, config.blockedLabel) || has(pull, config.blockedLabel);
    const isPlanned =
      issue?.state === 'open' && needsPlan(issue, config) && has(issue, config.needsOperatorLabel);
    entries.set(number, {
      number,
      pull: pull?.number ?? null,
      stamp: JSON.stringify([
        issue?.updatedAt,
        issue?.state,
        issue?.labels,
        pull?.updatedAt,
        pull?.state,
        pull?.head,
        pull?.labels,
      ]),
      isWaitingPull: (pull?.state === 'open' || isPlanned) && isExecutors && !isParked,
      needsOperator: has(pull ?? issue, config.needsOperatorLabel),
    });
  };

  for (const pull of pulls.filter((candidate) => mayCheckOut(candidate, config))) {
    const [linked = pull.number] = closedIssues(pull.body, repo);
    // A second pull request for one issue stands alone.
    const issue = entries.has(linked) ? undefined : issuesByNumber.get(linked);
    add(issue?.number ?? pull.number, issue, pull);
  }
  // A contributor can name any issue, and must not get its job by that.
  for (const pull of await readTakenUp(forge, pulls, config, named)) add(pull.number, undefined, pull);
  const withoutPull = [...issuesByNumber.values()].filter(
    (issue) =>
      !entries.has(issue.number) &&
      (has(issue, config.inProgressLabel) || has(issue, config.needsOperatorLabel)),
  );
  const ended =
    withoutPull.length > 0 ? await endedPullsByIssue(forge, repo, config) : new Map<number, Pull>();
  for (const issue of withoutPull) add(issue.number, issue, ended.get(issue.number));
  return [...entries.values()].sort((left, right) => left.number - right.number);
}

async function endedPullsByIssue(forge: Forge, repo: string, config: Config): Promise<Map<number, Pull>> {
  const pulls = (await forge.recentlyClosedPulls())
    .filter((pull) => mayCheckOut(pull, config))
    .sort((left, right) => left.number - right.number);
  return new Map(
    pulls.flatMap((pull) =>
      closedIssues(pull.body, repo)
        .slice(0, 1)
        .map((issue) => [issue, pull] as const),
    ),
  );
}
