import { UsageError } from '@agent-loop/core/internal';
import type { Context } from '../../context.ts';
import { openGreploop } from '../../greploop/open-greploop.ts';
import { openPrReview } from '../../pr-review/open-pr-review.ts';
import type { LoopOpener, OpenLoop } from './open-loop.ts';
import type { SavedLoop } from './records.ts';
import { openRoleLoop } from './role-loop.ts';

const LOOPS: Record<string, LoopOpener> = {
  issues: openRoleLoop,
  greploop: openGreploop,
  'pr-review': openPrReview,
};

export function reopen(context: Context, { id, name, options }: SavedLoop): Promise<OpenLoop> {
  const open = LOOPS[name];
  if (!open) throw new UsageError(`this version has no loop named ${name}: upgrade agent-loop`);
  return open(context, options, id);
}
