import { type Config, UsageError } from '@agent-loop/core/internal';
import { probeSandbox } from '@agent-loop/runtime';
import type { Context } from './context.ts';

/** Why commands cannot be contained on this machine, with the fix. Null when a trial shows that they can. */
export async function containmentProblem(context: Context): Promise<string | null> {
  try {
    await probeSandbox(context);
    return null;
  } catch (error) {
    if (error instanceof UsageError) return error.message;
    throw error;
  }
}

/** Whoever wrote `contain: off` knows it. */
export function noteUncontained({ reporter }: Context, config: Config): void {
  if (config.contain !== undefined) return;
  const message =
    'containment is off, so agents and gates can read your files; `contain: on` in AGENTS.md stops that';
  reporter.report({ level: 'info', event: 'uncontained', message });
}
