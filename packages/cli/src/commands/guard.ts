import { UsageError } from '@agent-loop/core/internal';
import type { Command } from 'commander';
import { withExample } from '../options.ts';

/** For `--help`. The bin stub starts the guard itself, without loading the commands. */
export function addGuard(program: Command): void {
  const command = program
    .command('guard')
    .description("judge a tool hook's JSON from stdin; exit 2 refuses the call")
    .action(() => {
      throw new UsageError('this program was built without the guard: install the agent-loop package');
    });
  withExample(command, `echo '{"tool_input":{"command":"gh pr merge 1"}}' | agent-loop guard`);
}
