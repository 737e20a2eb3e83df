import { createEngine, createGreploop, type StoreKey, single } from '@agent-loop/core/internal';
import type { Checkout } from '@agent-loop/runtime';
import * as z from 'zod';
import type { Context } from '../context.ts';
import type { OpenLoop } from '../drivers/open-agent/open-loop.ts';
import { whileOnlyOne } from '../review-command.ts';
import { openAgentReviewer } from './agent-reviewer.ts';
import { greploopPorts } from './ports.ts';
import { openProject } from './preflight.ts';

const optionsSchema = z.object({
  branch: z.string(),
  reviewer: z.string().optional(),
  reviewerCommand: z.string().optional(),
});

/** The loop edits the checkout, so there is one at a time, whatever its branch. */
function lockKeyOf({ root }: Checkout): StoreKey {
  return ['greploop-lock', root];
}

export function whileOnlyGreploop<Value>(
  context: Context,
  checkout: Checkout,
  work: () => Promise<Value>,
): Promise<Value> {
  const holder = (pid: number): string =>
    `greploop is already running in this clone, as process ${pid}: wait for it (in an open agent: \`agent-loop next --wait\`), or stop it`;
  return whileOnlyOne(context, lockKeyOf(checkout), holder, work);
}

/** For `next` and `done`. All else that the command was given is in the loop's journal. */
export async function openGreploop(context: Context, options: unknown): Promise<OpenLoop> {
  const { branch, ...flags } = optionsSchema.parse(options);
  const { checkout, config } = await openProject(context);
  const engine = createEngine(
    createGreploop({ root: checkout.root, branch }),
    greploopPorts(context, checkout, config, await openAgentReviewer(context, { checkout, config }, flags)),
  );
  return { agenda: single(engine), config, lockKey: lockKeyOf(checkout) };
}
