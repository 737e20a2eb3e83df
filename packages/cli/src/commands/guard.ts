import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import type { Context } from '../context.ts';
import { withExample } from '../options.ts';

/** Our bin stubs start the guard without loading the commands. This serves other programs made with `createCli`. */
export function addGuard(program: Command, context: Context): void {
  const command = program
    .command('guard')
    .description("judge a tool hook's JSON from stdin; exit 2 refuses the call")
    .action(async () => {
      const { REFUSED, refusalOf } = await import('@agent-loop/runtime/guard');
      const input = await text(context.stdin);
      const refusal = refusalOf(() => input, context.cwd, context.env);
      if (refusal === null) return;
      context.printError(refusal);
      context.exitCode = REFUSED;
    });
  withExample(command, `echo '{"tool_input":{"command":"gh pr merge 1"}}' | agent-loop guard`);
}
