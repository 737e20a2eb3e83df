import { UsageError } from '@agent-loop/core/internal';
import type { Context } from '../../context.ts';
import type { LoopOpener, OpenLoop } from './open-loop.ts';
import type { SavedLoop } from './records.ts';

const LOOPS: Record<string, LoopOpener> = {
  // One a line.
};

export function reopen(context: Context, { name, options }: SavedLoop): Promise<OpenLoop> {
  const open = LOOPS[name];
  if (!open) throw new UsageError(`this version has no loop named ${name}: upgrade agent-loop`);
  return open(context, options);
}
