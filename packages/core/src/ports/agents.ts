import * as z from 'zod';
import type { Brief } from '../model/brief.ts';

export const spendSchema = z.object({
  /** Null where the tool does not say. */
  dollars: z.number().nullable(),
  tokens: z.number().nullable(),
  /** Under a subscription the dollars are what the tokens would have cost. */
  isEstimate: z.boolean(),
});

export type Spend = z.infer<typeof spendSchema>;

export const UNKNOWN_SPEND: Spend = { dollars: null, tokens: null, isEstimate: false };

export type LaunchEnding =
  /** The result file's JSON, not checked yet. */
  | { kind: 'result'; result: unknown }
  /** No result that can be read: a crash, the deadline, a missing or broken file. */
  | { kind: 'failed'; problem: string }
  | { kind: 'interrupted' }
  | { kind: 'usage-limit'; resetsAt: number | null }
  | { kind: 'outage'; detail: string }
  | { kind: 'login'; fix: string };

/** How one launch of an agent went. */
export interface Launch {
  ending: LaunchEnding;
  spend: Spend;
  durationMs: number;
  /** Commands that the agent's tool did not let it run. */
  refusedCommands: string[];
}

/** Launches the agent of a brief's role, with a fresh context and no forge credential. */
export interface Agents {
  /** The name under which a role's agent is paused and shown. */
  nameFor(role: Brief['role']): string;
  launch(brief: Brief): Promise<Launch>;
  /**
   * After a restart: ends whatever is left of the launch of this brief, and says how it went. A result
   * that the agent had already written is returned, so that it is not paid for again.
   */
  recover(brief: Brief): Promise<Launch>;
}
