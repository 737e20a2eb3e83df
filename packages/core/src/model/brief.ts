import * as z from 'zod';
import { roleSchema } from './roles.ts';

const TASKS = ['implement', 'address', 'review', 'qa', 'triage', 'fix', 'plan'] as const;
export type Task = (typeof TASKS)[number];

/** Other people's text, or a program's. It is shown to the agent as data. */
const sectionSchema = z.object({ title: z.string(), text: z.string() });

const briefFindingSchema = z.looseObject({
  id: z.string(),
  path: z.string(),
  startLine: z.number(),
  endLine: z.number(),
  severity: z.string(),
  body: z.string(),
});

export const briefSchema = z.object({
  /** Letters, digits and dashes, and never the same for two pieces of work. */
  id: z.string(),
  task: z.enum(TASKS),
  role: roleSchema,
  workdir: z.string(),
  /** One line for people: `implement #12`. */
  title: z.string(),
  issue: z.number().optional(),
  pr: z.number().optional(),
  head: z.string().optional(),
  /** Our own words. Outside text never goes here. */
  instructions: z.string(),
  sections: z.array(sectionSchema),
  findings: z.array(briefFindingSchema).optional(),
  /** The inline threads that need a reply. */
  threads: z.array(z.object({ id: z.number() })).optional(),
  /** The issue is a part of a split one, so it cannot be split again. */
  isPart: z.boolean().optional(),
  /** It holds a contributor's change, which must not run where the model's key is. So the agent may run nothing. */
  withoutShell: z.boolean().optional(),
  /** Why the last result for this work was refused. */
  retry: z.string().optional(),
  /** For an open agent: the command that hands the result in. */
  done: z.string().optional(),
});

/** One small job for an agent, with everything that it needs. */
export type Brief = z.infer<typeof briefSchema>;
export type Section = z.infer<typeof sectionSchema>;
export type BriefFinding = z.infer<typeof briefFindingSchema>;
