import type { Command } from 'commander';
import type { Context } from '../context.ts';

/** In the order that `--help` shows them. */
export const COMMANDS: ((program: Command, context: Context) => void)[] = [
  // One a line.
];
