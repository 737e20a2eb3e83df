import {
  type Adapter,
  readFailure,
  type TurnCommand,
  type TurnOutcome,
  type TurnOutput,
  type TurnRequest,
} from '@agent-loop/core';
import { UNKNOWN_SPEND } from '@agent-loop/core/internal';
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
};

/** Its flags trust whole tools, so the shell cannot be narrowed to `allowedCommands`. */
function command(turn: TurnRequest): TurnCommand {
  const args = [
    ['chat', '--no-interactive', '--trust-tools=fs_read,fs_write,execute_bash'],
    turn.model ? ['--model', turn.model] : [],
    turn.effort ? ['--effort', turn.effort] : [],
  ];
  return { args: args.flat(), stdin: turn.prompt };
}

/** Kiro bills in credits and reports no tokens. Its errors are prose, and may come with exit 0. */
function outcome(output: TurnOutput): TurnOutcome {
  const isCleanExit = output.exitCode === 0;
  const words = isCleanExit ? output.stderr : `${output.stdout}\n${output.stderr}`;
  const failure = readFailure(words, output, LOGIN_FIX);
  return {
    failure: isCleanExit && failure.kind === 'error' ? null : failure,
    spend: UNKNOWN_SPEND,
    refusedCommands: [],
  };
}
