import type { ToolProbe, TurnCommand, TurnRequest } from '@agent-loop/core';
import { KEYS } from './reach.ts';

/** Where package managers keep what they download, in the home folder. */
const CACHES = [
  '.npm',
  '.cache',
  'Library/Caches',
  '.local/share/pnpm/store',
  '.cargo/registry',
  'go/pkg/mod',
];

const NO_SHELL = ['features.shell_tool=false', 'features.unified_exec=false', 'web_search="disabled"'];
const LAST_MESSAGE =
  'Do not write the result file yourself. Your last message is saved as that file, so make it the JSON object and nothing else.';

/** Codex limits what a command can write, not which commands run, so `allowedCommands` has no part here. */
export function command(turn: TurnRequest): TurnCommand {
  const args = [
    ['exec', '--json', '--ephemeral'],
    turn.isContained ? ['--sandbox', 'danger-full-access'] : ownSandbox(turn),
    turn.withoutShell ? withoutShell(turn) : [],
    // The brief has the default branch's AGENTS.md. The branch's own must not instruct its reviewer.
    ['-c', 'project_doc_max_bytes=0'],
    // Emptied one by one, because a list of names to leave out would replace the user's.
    KEYS.filter((key) => turn.env[key]).flatMap((key) => ['-c', `shell_environment_policy.set.${key}=""`]),
    turn.model ? ['--model', turn.model] : [],
    turn.effort ? ['-c', `model_reasoning_effort=${turn.effort}`] : [],
    ['-'],
  ];
  // In a trusted folder `.codex` starts servers and lets commands out of the sandbox.
  const hidden = turn.role === 'executor' ? ['.codex'] : ['.codex', '.agents/skills'];
  // It opens no folder that is missing, and a new machine has not even the usual two.
  const folders = turn.isContained ? [] : cachesOf(turn).slice(0, 2);
  const stdin = turn.withoutShell ? `${turn.prompt}\n${LAST_MESSAGE}\n` : turn.prompt;
  return { args: args.flat(), stdin, hidden, folders };
}

/** With some models the shell is its only way to write a file. */
function withoutShell({ env }: TurnRequest): string[] {
  const saving = env.AGENT_LOOP_RESULT ? ['--output-last-message', env.AGENT_LOOP_RESULT] : [];
  return [...NO_SHELL.flatMap((setting) => ['-c', setting]), ...saving];
}

function cachesOf({ env }: TurnRequest): string[] {
  return env.HOME ? CACHES.map((cache) => `${env.HOME}/${cache}`) : [];
}

/** Installs need the network and their caches, and tests open ports. */
function ownSandbox(turn: TurnRequest): string[] {
  const writable = [turn.turnFolder, ...cachesOf(turn)];
  return [
    ...['--sandbox', 'workspace-write', '-c', 'sandbox_workspace_write.network_access=true'],
    ...writable.flatMap((folder) => ['--add-dir', folder]),
  ];
}

/** Where its sandbox cannot start, every command of a turn fails, and Codex still exits with 0. */
export const probe: ToolProbe = {
  args: ['sandbox', '--', 'true'],
  problem(exitCode, output) {
    // A version without this command exits with 2. With a home in the temporary folder only this command fails.
    if (exitCode === 0 || exitCode === 2 || output.includes('execvp codex-linux-sandbox')) return null;
    const said = output.trim().split('\n').at(-1);
    return `its sandbox cannot start here (${said}), so it could run no command. It needs user namespaces: on Ubuntu, load the AppArmor profile bwrap-userns-restrict, or run \`sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0\``;
  },
};
