import {
  type Adapter,
  type Clock,
  type Report,
  type Reporter,
  type Store,
  terminalText,
} from '@agent-loop/core/internal';
import { homeFolder } from '@agent-loop/runtime';
import type { PortFactories } from './default-ports.ts';
import { withUserGit } from './drivers/open-agent/host.ts';

/** Where a command runs. `createCli` fills it from the process. */
export interface Host {
  cwd: string;
  env: Readonly<Record<string, string | undefined>>;
  stdin: NodeJS.ReadableStream & { isTTY?: boolean };
  stdout: Output;
  stderr: Output;
  /** Asks the command to stop cleanly. Its reason is the signal's name, where a signal caused it. */
  signal: AbortSignal;
}

interface Output {
  write(text: string, written?: (error?: Error | null) => void): unknown;
  isTTY?: boolean;
  columns?: number;
  rows?: number;
}

/** Whether a person is watching, on a screen whose cursor can be moved. */
export function isTerminal({ stdout, env }: Pick<Host, 'stdout' | 'env'>): boolean {
  return stdout.isTTY === true && env.TERM !== 'dumb';
}

/** What every command is given. Nothing in a command touches `process`. */
export interface Context extends Host {
  adapters: readonly Adapter[];
  factories: PortFactories;
  home: string;
  clock: Clock;
  store: Store;
  /** Writes to stderr, unless the command has called `reportTo`. */
  reporter: Reporter;
  reportTo(reporter: Reporter): void;
  /** Both add the newline and strip terminal escapes. */
  print(text: string): void;
  printError(text: string): void;
  exitCode: number;
}

export function createContext(host: Host, adapters: readonly Adapter[], factories: PortFactories): Context {
  const print = (text: string): void => void host.stdout.write(`${terminalText(text)}\n`);
  const printError = (text: string): void => void host.stderr.write(`${terminalText(text)}\n`);
  let current: Reporter = { report: (report) => printError(describeReport(report)) };
  const reporter: Reporter = { report: (report) => current.report(report) };
  const home = homeFolder(host.env);
  return {
    ...host,
    env: withUserGit({ adapters, env: host.env }),
    adapters,
    factories,
    home,
    clock: factories.clock(host.signal),
    store: factories.store(home, reporter),
    reporter,
    reportTo(next) {
      current = next;
    },
    print,
    printError,
    exitCode: 0,
  };
}

/** Further lines are indented, so that no text in a report can pose as a signal line. */
export function describeReport({ level, number, message }: Report): string {
  const subject = number === undefined || level === 'signal' ? '' : `#${number} `;
  const text = message.split(/\r\n|[\n\r\u0085\u2028\u2029]/).join('\n  ');
  return `${level === 'warning' ? 'warning: ' : ''}${subject}${text}`;
}
