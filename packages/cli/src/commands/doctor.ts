import { EXIT } from '@agent-loop/core/internal';
import type { Command } from 'commander';
import type { Context } from '../context.ts';
import { examine } from '../doctor/examine.ts';
import { repoOption, withExample } from '../options.ts';

export function addDoctor(program: Command, context: Context): void {
  const command = program
    .command('doctor')
    .description('check the token, repository, config, labels, agents and guard')
    .addOption(repoOption())
    .action(async (flags: { repo?: string }) => {
      let failures = 0;
      for await (const { state, subject, text } of examine(context, flags)) {
        context.print(`${state.padEnd(4)}  ${subject}: ${text}`);
        if (state === 'FAIL') failures++;
      }
      context.print(failures === 0 ? '\nAll checks passed.' : `\n${failures} to fix.`);
      if (failures > 0) context.exitCode = EXIT.usage;
    });
  withExample(command, 'agent-loop doctor');
}
