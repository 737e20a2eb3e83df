import { type Adapter, AgentLoopError, EXIT } from '@agent-loop/core/internal';
import { Command, CommanderError } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { COMMANDS } from './commands/index.ts';
import { type Context, createContext, type Host } from './context.ts';
import { defaultPorts, type PortFactories } from './default-ports.ts';
import { refuseInAgentsClone } from './operator/agents-clone.ts';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export interface CliOptions {
  adapters: readonly Adapter[];
  /** Default: `defaultPorts`. */
  ports?: Partial<PortFactories>;
}

export interface Cli {
  /** Runs one command line, without the program's own name, and resolves to its exit code. */
  run(args: readonly string[], host?: Partial<Host>): Promise<number>;
}

/** The `agent-loop` command, for these adapters. */
export function createCli({ adapters, ports }: CliOptions): Cli {
  return {
    async run(args, host = {}) {
      const stop = new AbortController();
      const onSignal = (name: string): void => stop.abort(name);
      // `once`, so that a second Ctrl-C ends the process at once.
      if (!host.signal) for (const name of STOP_SIGNALS) process.once(name, onSignal);
      // A reader that has gone, as with `| head`, is no crash. A write that matters checks its callback.
      if (!host.stdout) process.stdout.on('error', () => undefined);
      const context = createContext(
        {
          cwd: host.cwd ?? process.cwd(),
          env: host.env ?? process.env,
          stdin: host.stdin ?? process.stdin,
          stdout: host.stdout ?? process.stdout,
          stderr: host.stderr ?? process.stderr,
          signal: host.signal ? AbortSignal.any([host.signal, stop.signal]) : stop.signal,
        },
        adapters,
        { ...defaultPorts, ...ports },
      );
      try {
        refuseInAgentsClone(args, context);
        await createProgram(context).parseAsync(args, { from: 'user' });
        return context.exitCode;
      } catch (error) {
        return explainFailure(error, context);
      } finally {
        for (const name of STOP_SIGNALS) process.off(name, onSignal);
        stop.abort('finished');
      }
    },
  };
}

function createProgram(context: Context): Command {
  const program = new Command('agent-loop')
    .description('Turns issues into reviewed, green pull requests.')
    .version(manifest.version)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => context.print(text.trimEnd()),
      writeErr: (text) => context.printError(text.trimEnd()),
    })
    .addHelpText('after', '\nExample:\n  agent-loop run --agent claude-code');
  for (const addCommand of COMMANDS) addCommand(program, context);
  return program;
}

function explainFailure(error: unknown, context: Context): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.usage;
  if (error instanceof AgentLoopError) {
    context.printError(`agent-loop: ${error.message.replace(/\s*\n\s*/g, '\n  ')}`);
    return error.exitCode;
  }
  const detail =
    error instanceof Error ? (context.env.AGENT_LOOP_DEBUG && error.stack) || error.message : String(error);
  context.printError(`agent-loop: ${detail} (unexpected; AGENT_LOOP_DEBUG=1 shows where)`);
  return EXIT.outsideCall;
}
