import { INSTALL_LINE } from '../agents/find-adapter.ts';

const REFUSAL = `agent-loop: this clone has a role, but its guard is missing or crashed. Ask the user to install it: ${INSTALL_LINE}`;

/**
 * The shell line that a tool runs before each shell command. Tools let a command through when its hook
 * breaks, so a broken guard is turned into a refusal here, though only inside a clone that has a role.
 */
export const GUARD_HOOK_COMMAND: string = [
  'if command -v agent-loop >/dev/null; then agent-loop guard; case $? in 0) exit 0;; 2) exit 2;; esac; fi',
  `until [ -f .agent-loop/role ]; do [ . -ef .. ] && exit 0; cd -P .. || exit 0; done`,
  `echo '${REFUSAL}' >&2`,
  'exit 2',
].join('; ');

/** The guard's command, wherever it sits in a tool's hook settings. */
export function guardCommandIn(hooks: unknown): string | null {
  if (typeof hooks !== 'object' || hooks === null) return null;
  if ('command' in hooks && typeof hooks.command === 'string' && hooks.command.includes('agent-loop guard')) {
    return hooks.command;
  }
  const commands = Object.values(hooks).map(guardCommandIn);
  return commands.find((command) => command !== null) ?? null;
}

/** For a tool's own deny rules, which still hold when its hooks are switched off. */
export const DENIED_COMMANDS: readonly string[] = ['gh pr merge'];

/** What an agent types to run a loop. These reach the forge, so they must run outside the tool's sandbox. */
export const LOOP_COMMANDS: readonly string[] = [
  'next',
  'done',
  'stop',
  'status',
  'explain',
  'doctor',
  // `--open` rules out what must not happen unasked: `--merge`, and any program through `--agent-command`.
  'greploop --open',
  'pr review --open',
  'pr status',
].map((command) => `agent-loop ${command}`);
