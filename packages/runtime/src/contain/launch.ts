import type { ListenOptions } from 'node:net';
import type { Environment } from '../processes/run-process.ts';
import type { View } from './view.ts';

export interface Launch {
  /** The program and its arguments. */
  words: string[];
  cwd: string;
  env: Environment;
  view: View;
  /** A private folder that goes with the launch. */
  folder: string;
  /** Null for a launch without a network. */
  network: { proxyPort: number | null; localPorts: number[] } | null;
}

/** One system's way to enforce a view. */
export interface Enforcer {
  program: string;
  /** Completes "… is not on PATH:". */
  installAdvice: string;
  proxyAddress(folder: string): ListenOptions;
  wrap(program: string, launch: Launch): Promise<{ command: string; args: string[]; env: Environment }>;
  /** Whether a launch that failed got as far as the command. */
  hasStarted(folder: string, stderr: string): Promise<boolean>;
  /** What to do about the words with which it did not. */
  adviceFor(words: string): string;
}
