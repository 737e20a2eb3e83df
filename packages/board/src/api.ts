// What the page and the server say to each other.
import type { JobDetail, Status, WorkReport } from '@agent-loop/core/internal';
import * as z from 'zod';

/** A forge's limit for a comment, less room for our own words. */
const MAX_TEXT_LENGTH = 60_000;

export const jobPlaceSchema = z.object({ repo: z.string(), number: z.number().int().positive() });

export const actionSchema = jobPlaceSchema.extend({
  action: z.enum(['comment', 'approve', 'park', 'resume', 'cancel', 'merge']),
  text: z.string().max(MAX_TEXT_LENGTH).nullish(),
  /** The commit that the operator was shown. */
  head: z.string().nullish(),
  /** The hash of the text that the operator was shown. */
  seen: z.string().nullish(),
});

export type JobPlace = z.infer<typeof jobPlaceSchema>;
export type Action = z.infer<typeof actionSchema>;

export interface RepoView {
  repo: string;
  /** Null until it has been read. */
  status: Status | null;
  /** Why the last reading failed. `status` is then out of date. */
  problem: string | null;
}

export interface BoardView {
  /** Rises whenever anything in it changes. */
  version: number;
  repos: RepoView[];
}

export interface RepoReport {
  repo: string;
  report: WorkReport;
}

/** What the server asks of the repositories. A refusal is thrown as a `UsageError` or a `StalePageError`. */
export interface BoardSource {
  /** At once, or with `after` as soon as the version is another, or `signal` gives up. */
  view(after: number | null, signal: AbortSignal): Promise<BoardView>;
  /** Once every repository has been read since the call began, or has failed to be. */
  freshView(): Promise<BoardView>;
  job(place: JobPlace): Promise<JobDetail>;
  /** The newest turn's output, where it ran on this machine. */
  output(place: JobPlace): Promise<string | null>;
  reports(days: number): Promise<RepoReport[]>;
  /** Resolves, after its write, to one line that says what was done. */
  act(action: Action): Promise<string>;
}

/** What the operator acted on is no longer so. */
export class StalePageError extends Error {}
