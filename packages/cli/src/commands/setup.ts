import { ROLES, type Role } from '@agent-loop/core/internal';
import { type Command, InvalidArgumentError } from 'commander';
import type { Context } from '../context.ts';
import { repoOption, withExample } from '../options.ts';
import type { SetupRequest } from '../setup/set-up.ts';

const CHOICES = [...ROLES, 'operator'] as const;

export function addSetup(program: Command, context: Context): void {
  const command = program
    .command('setup')
    .description('prepare this clone, its repository and your agent tools')
    .argument('[role]', `${ROLES.join(', ')}, or operator to take the role away`, parseChoice)
    .option('--adapter <name>', 'set up this tool; may be repeated (default: those on PATH)', collect)
    .option('--actions', 'also write a GitHub Actions workflow that runs the loop')
    .option('--dry-run', 'say what would change, and change nothing')
    .addOption(repoOption())
    .action(async (role: SetupRequest['role'], flags: Partial<SetupRequest>) => {
      // Loaded here, because no other command needs a YAML parser.
      const { setUp } = await import('../setup/set-up.ts');
      await setUp(context, { adapter: [], ...flags, role });
    });
  withExample(command, 'agent-loop setup executor --adapter claude-code');
}

function collect(name: string, earlier: string[] = []): string[] {
  return [...earlier, name];
}

function parseChoice(value: string): Role | 'operator' {
  const choice = CHOICES.find((name) => name === value.trim().toLowerCase());
  if (!choice) throw new InvalidArgumentError(`Choose from ${CHOICES.join(', ')}.`);
  return choice;
}
