import { EXIT } from '@agent-loop/core/internal';
import type { Command } from 'commander';
import type { Context } from '../context.ts';
import { examine } from '../doctor/examine.ts';
import { repoOption, withExample } from '../options.ts';
import { showUnbrokenInPipe } from '../terminal/layout.ts';

export function addDoctor(program: Command, context: Context): void {
  const command = program
    .command('doctor')
    .description('check the token, repository, config, labels, agents and guard')
    .addOption(repoOption())
    .action(async (flags: { repo?: string }) => {
      let failures = 0;
      for await (const { state, subject, text } of examine(context, flags)) {
        showUnbrokenInPipe([{ lead: state.padEnd(6), text: `${subject}: ${text}` }], context);
        if (state === 'FAIL') failures++;
      }
      context.print(failures === 0 ? '\nAll checks passed.' : `\n${failures} to fix.`);
      if (failures > 0) context.exitCode = EXIT.usage;
    });
  withExample(command, 'agent-loop doctor');
}
