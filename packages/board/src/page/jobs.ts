import type { PastJob, StatusItem } from '@agent-loop/core/internal';
import type { RepoView } from '../api.ts';

const MAX_OUTSIDERS = 10;

export interface Job {
  key: string;
  repo: string;
  /** Null for a loop on a local branch, which only its own terminal can steer. */
  number: number | null;
  item: StatusItem;
  /** The forge could not be read just now, so nothing here may be taken as ready. */
  isOutOfDate: boolean;
  /** No loop has begun it, and none will until it is approved. */
  isOutsiders?: boolean;
}

export type Tone = 'good' | 'ask' | 'bad' | 'busy' | 'calm';

export const OUTCOME_TONES: Record<PastJob['outcome'], Tone> = {
  merged: 'good',
  closed: 'bad',
  parked: 'ask',
  open: 'busy',
};

/** Most urgent first: a question holds an agent up, and a ready pull request goes stale. */
const STATES: Record<StatusItem['state'], { label: string; tone: Tone }> = {
  question: { label: 'Question', tone: 'ask' },
  ready: { label: 'Ready to merge', tone: 'good' },
  stuck: { label: 'Stuck', tone: 'bad' },
  parked: { label: 'Parked', tone: 'calm' },
  working: { label: 'At work', tone: 'busy' },
  silent: { label: 'Not taken', tone: 'ask' },
  waiting: { label: 'Waiting', tone: 'calm' },
};

export function badgeOf({ item, isOutOfDate, isOutsiders }: Job): { label: string; tone: Tone } {
  if (isOutOfDate && item.state === 'ready') return { label: 'Was ready', tone: 'calm' };
  return item.approval || isOutsiders ? { label: 'To approve', tone: 'ask' } : STATES[item.state];
}

export function jobsIn(
  repos: RepoView[],
  isLive: boolean,
  lists: ('needsYou' | 'inProgress' | 'parked')[],
): Job[] {
  const jobs = repos.flatMap(({ repo, status, problem }) =>
    lists
      .flatMap((list) => status?.[list] ?? [])
      .map((item) => ({
        key: `${repo}#${item.issue ?? item.pr ?? item.title}`,
        repo,
        number: item.pr ?? item.issue,
        item,
        isOutOfDate: !isLive || problem !== null,
      })),
  );
  const urgency = ({ item }: Job): number => Object.keys(STATES).indexOf(item.state);
  return jobs.sort((left, right) => urgency(left) - urgency(right));
}

/** A public repository can have hundreds, so they come last and only the first few. */
export function outsidersIn(repos: RepoView[], isLive: boolean): Job[] {
  return repos.flatMap(({ repo, status, problem }) =>
    [
      ...(status?.queue ?? [])
        .filter(({ issue }) => status?.toApprove.includes(issue))
        .slice(0, MAX_OUTSIDERS)
        .map((row) => ({ ...row, pr: null })),
      ...(status?.contributions ?? []).slice(0, MAX_OUTSIDERS).map((row) => ({ ...row, issue: null })),
    ].map(
      ({ issue, pr, title, url }): Job => ({
        key: `${repo}#${issue ?? pr}`,
        repo,
        number: issue ?? pr,
        item: {
          loop: 'issues',
          issue,
          pr,
          title,
          url,
          state: 'question',
          turn: 'operator',
          since: null,
          message: `${pr ? "this is a contributor's pull request" : 'an outsider wrote this issue'}, so no agent reads it until you approve it`,
          rounds: 0,
          maxRounds: 0,
          spend: { turns: 0, dollars: 0, tokens: 0, isEstimate: false },
        },
        isOutOfDate: !isLive || problem !== null,
        isOutsiders: true,
      }),
    ),
  );
}
