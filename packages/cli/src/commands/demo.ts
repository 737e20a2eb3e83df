import type { Command } from 'commander';
import type { BoardFlags } from '../board/open-board.ts';
import type { Context } from '../context.ts';
import { type AgentFlags, addAgentFlags, withExample } from '../options.ts';
import { addPageFlags } from './board.ts';

export function addDemo(program: Command, context: Context): void {
  const demo = program
    .command('demo')
    .description('watch a loop work on a small sample project, with no account and no network')
    .argument('[loop]', 'board, greploop or pr-review (default: issues to pull requests)');
  withExample(addPageFlags(addAgentFlags(demo)), 'agent-loop demo --agent claude-code').action(
    async (name: string | undefined, flags: AgentFlags & BoardFlags) => {
      const { playDemo } = await import('../demo/demos.ts');
      await playDemo(context, name ?? 'run', flags);
    },
  );

  // The demo's `--agent-command`. As a subcommand, it is there in every bundled `agent-loop`.
  program.command('scripted-agent <demo>', { hidden: true }).action(async (name: string) => {
    const { playScriptedTurn } = await import('../demo/demos.ts');
    await playScriptedTurn(context, name);
  });
}
