import { sessionLine } from '@agent-loop/core/internal';
import { findCheckout, updateSession } from '@agent-loop/runtime';
import type { Command } from 'commander';
import type { Context } from '../context.ts';
import { parseSessionId, withExample } from '../options.ts';
import { first, withUsageLine } from '../signals/flags.ts';

const ACTIONS = ['start', 'beat', 'release'] as const;
type Flags = Partial<Record<(typeof ACTIONS)[number], string>>;

export function addSession(program: Command, context: Context): void {
  const command: Command = program
    .command('session')
    .description('record which agent session owns this clone')
    .option('--start <id>', 'take the clone, from another session if need be', first(parseSessionId))
    .option('--beat <id>', 'keep the clone, or learn that it was taken', first(parseSessionId))
    .option('--release <id>', 'give the clone up', first(parseSessionId));
  withExample(withUsageLine(command), 'agent-loop session --start 7f3a').action(async (flags: Flags) => {
    const [request, another] = ACTIONS.flatMap((action) => {
      const id = flags[action];
      return id === undefined ? [] : [{ action, id }];
    });
    if (!request || another) command.error('error: give exactly one of --start, --beat and --release');
    const { cwd, env, clock, reporter, signal } = context;
    const root = (await findCheckout(cwd, env))?.root ?? cwd;
    context.print(sessionLine(await updateSession(request, { root, now: clock.now(), reporter, signal })));
  });
}
