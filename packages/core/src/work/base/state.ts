import * as z from 'zod';

/** What a turn that merges the base keeps. */
export const onBaseSchema = z.object({
  /** The commit of the base. */
  commit: z.string(),
  /** The command that began the turn, and when. */
  startId: z.string(),
  since: z.number(),
  /** The gates that have passed in the worktree as it now is. */
  passed: z.array(z.string()),
  /** Until `isScanned`, its output may not be posted. */
  failure: z.object({ problem: z.string(), output: z.string(), isScanned: z.boolean() }).nullable(),
  /** The merge has failed, and the worktree is now the base alone. */
  isAlone: z.boolean(),
  outcome: z.enum(['fails', 'red']).nullable(),
  /** A hash of what the pull request changed before the merge, and whether it changes the same after. */
  change: z.string().nullable(),
  isSameChange: z.boolean().nullable(),
});

export type OnBase = z.infer<typeof onBaseSchema>;
