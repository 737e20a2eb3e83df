import * as z from 'zod';
import { DEFAULT_BOT, FORGE_NAMES, REVIEW_BOT_NAMES } from '../../model/products.ts';
import { roleSchema } from '../../model/roles.ts';

const budgetSchema = z.object({ unit: z.enum(['dollars', 'tokens', 'turns']), amount: z.number() });
const optionalText = z.string().nullable().default(null);
const list = z.array(z.string()).default([]);
const optionalList = z.array(z.string()).optional();

const MINUTE = 60_000;

export const configSchema = z.object({
  repo: optionalText,
  inProgressLabel: z.string().default('in-progress'),
  blockedLabel: z.string().default('is-blocked'),
  needsOperatorLabel: z.string().default('needs-operator'),
  pickLabel: optionalText,

  install: optionalText,
  copyFiles: list,
  preGate: optionalText,
  qualityGates: optionalText,
  gate: optionalText,
  localCi: optionalText,
  requiredChecks: list,
  ciGraceMs: z.number().default(5 * MINUTE),

  qaGate: z.boolean().default(false),
  reviewWaitsForCi: z.boolean().default(false),
  reviewers: z.number().default(1),
  reviewBot: z.enum([DEFAULT_BOT.name]).nullable().default(null),
  autoMerge: z.enum(['off', 'passed', 'anyway']).default('off'),
  mergeMethod: z.enum(['merge', 'squash', 'rebase']).nullable().default(null),

  trustedAuthors: list,
  allowAuthorAssociations: z.array(z.string()).default(['OWNER', 'MEMBER', 'COLLABORATOR']),

  agents: z.partialRecord(roleSchema, z.string()).default({}),
  models: z
    .partialRecord(roleSchema, z.object({ model: z.string(), effort: z.string().nullable() }))
    .default({}),
  allowCommands: list,
  rules: list,

  maxRounds: z.number().default(5),
  maxOpenPrs: z.number().default(5),
  turnTimeoutMs: z.number().default(30 * MINUTE),
  /** Turns are the unit that every agent can be counted in, so the defaults bound them all. */
  issueBudget: budgetSchema.default({ unit: 'turns', amount: 20 }),
  dailyBudget: budgetSchema.default({ unit: 'turns', amount: 200 }),

  // Other people's programs build a `Config`, so each later field is optional, and absent is its default.
  forge: z.enum(FORGE_NAMES).optional(),
  /** The bots of `review-bot` that `reviewBot` cannot name. */
  reviewBots: z.array(z.enum(REVIEW_BOT_NAMES)).optional(),
  signOff: z.boolean().optional(),
  allowSecrets: optionalList,
  contain: z.boolean().optional(),
  containRead: optionalList,
  containWrite: optionalList,
  containHosts: optionalList,
  fallbackAgents: optionalList,
  proof: z.enum(['on', 'required', 'off']).optional(),
  proofBudgetMs: z.number().optional(),
  plan: z.boolean().optional(),
});

/** The settings of the `## Agent loop` block in `AGENTS.md`, with every default filled in. */
export type Config = z.infer<typeof configSchema>;
export type Budget = z.infer<typeof budgetSchema>;

export const DEFAULT_CONFIG: Config = configSchema.parse({});

export type ConfigReading =
  | { kind: 'read'; config: Config }
  /** There is no block, so the defaults apply. */
  | { kind: 'absent'; config: Config }
  /** `invalid` is the user's to fix; `unreadable` may clear. Both withhold readiness. */
  | { kind: 'invalid' | 'unreadable'; problem: string };
