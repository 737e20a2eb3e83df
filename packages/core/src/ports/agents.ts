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

export interface LaunchOrder {
  /** The role's own agent, or one of its fallbacks. */
  agent: string;
  startedAt: number;
  /** The key of its loop's journal, which names the repository. */
  loop: readonly string[];
}

/** Launches the agent of a brief's role, with a fresh context and no forge credential. */
export interface Agents {
  /** The name under which a role's agent is paused and shown. */
  nameFor(role: Brief['role']): string;
  /** Who takes its turns, in this order, while it is paused. */
  fallbacksFor?(role: Brief['role']): string[];
  launch(brief: Brief, plan?: LaunchOrder): Promise<Launch>;
  /** Ends the launch of this brief, which then resolves as `interrupted`. Its files stay. */
  interrupt?(brief: Brief): void;
  /** Says that the work after this loop's last turn is over, so that nobody goes on watching it. */
  release?(loop: readonly string[]): Promise<void>;
  /**
   * After a restart: ends whatever is left of the launch of this brief, and says how it went. A result
   * that the agent had already written is returned, so that it is not paid for again.
   */
  recover(brief: Brief): Promise<Launch>;
}
