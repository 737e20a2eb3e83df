import {
  type Adapter,
  readFailure,
  type TurnCommand,
  type TurnOutcome,
  type TurnOutput,
  type TurnRequest,
} from '@agent-loop/core';
import { installation } from './installation.ts';

const LOGIN_FIX = 'set KIRO_API_KEY, which headless Kiro needs, or run `kiro-cli login`';

/** Written from Kiro's documentation: it has never been run against Kiro itself. */
export const kiro: Adapter = {
  name: 'kiro',
  executable: 'kiro-cli',
  installLine: 'see https://kiro.dev/docs/cli/',
  command,
  outcome,
  installation,
  keys: ['KIRO_API_KEY'],
  reach: () => ({
    login: [],
    settings: ['~/.kiro/settings', '~/.kiro/agents', '~/.kiro/steering'],
    hosts: ['*.kiro.dev', 'q.us-east-1.amazonaws.com', 'q.eu-central-1.amazonaws.com'],
  }),
};

/** Its flags trust whole tools, so the shell cannot be narrowed to `allowedCommands`. */
function command(turn: TurnRequest): TurnCommand {
  const args = [
    ['chat', '--no-interactive', `--trust-tools=fs_read,fs_write${turn.withoutShell ? '' : ',execute_bash'}`],
    turn.model ? ['--model', turn.model] : [],
    turn.effort ? ['--effort', turn.effort] : [],
  ];
  // It starts the servers in `.kiro` unasked.
  const hidden = turn.role === 'executor' ? ['.kiro'] : ['.kiro', '**/AGENTS.md', 'AmazonQ.md', '.amazonq'];
  return { args: args.flat(), stdin: turn.prompt, hidden };
}

/** Kiro bills in credits and reports no tokens. Its errors are prose, and may come with exit 0. */
function outcome(output: TurnOutput): TurnOutcome {
  const isCleanExit = output.exitCode === 0;
  const words = isCleanExit ? output.stderr : `${output.stdout}\n${output.stderr}`;
  const failure = readFailure(words, output, LOGIN_FIX);
  return {
    failure: isCleanExit && failure.kind === 'error' ? null : failure,
    spend: { dollars: null, tokens: null, isEstimate: false },
    refusedCommands: [],
  };
}
