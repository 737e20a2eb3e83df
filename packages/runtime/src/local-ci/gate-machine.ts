import {
  describeDuration,
  type GateEnding,
  type GateMachine,
  type GateRun,
  hasPassed,
  OutsideCallError,
  type Pull,
  type Reporter,
  type Store,
  terminalText,
} from '@agent-loop/core/internal';
import * as z from 'zod';
import { runContained } from '../contain/run-contained.ts';
import type { Sandbox } from '../contain/sandbox.ts';
import type { Checkout } from '../git/checkout.ts';
import type { Environment, ProcessResult } from '../processes/run-process.ts';
import { withoutCredentials } from '../processes/without-credentials.ts';
import { lockfileFingerprint } from '../workspace/fingerprint.ts';
import { openGateLog } from './gate-log.ts';
import { fetchPull, forceCheckout, keepingGitConfig, protectLooseWork } from './runner-clone.ts';

const GRACE_MS = 10_000;
const LAST_INSTALL = { version: 1, schema: z.object({ fingerprint: z.string() }) };

export interface GateMachineOptions {
  checkout: Checkout;
  env: Environment;
  secrets: readonly string[];
  gate: string;
  install?: string;
  lockfiles?: string[];
  /** For the install and the gate, each. */
  timeoutMs: number;
  logFolder: string;
  store: Store;
  reporter: Reporter;
  signal: AbortSignal;
  /** Asked for each head. */
  sandbox?(): Sandbox | null;
}

type Head = Pick<Pull, 'number' | 'head'>;

export function createGateMachine(options: GateMachineOptions): GateMachine {
  return {
    start(pull) {
      const stop = new AbortController();
      const onAbort = (): void => stop.abort();
      if (options.signal.aborted) stop.abort();
      options.signal.addEventListener('abort', onAbort);
      const done = runHead(pull, { ...options, signal: stop.signal });
      return {
        done: done.finally(() => options.signal.removeEventListener('abort', onAbort)),
        stop: onAbort,
      };
    },
  };
}

async function runHead(pull: Head, options: GateMachineOptions): Promise<GateRun> {
  const { checkout, secrets, signal } = options;
  const env = withoutCredentials(options.env, { checkout, secrets });
  const clone = { cwd: checkout.root, env };
  await protectLooseWork(clone, options.reporter);
  try {
    const fetched = await fetchPull(pull.number, { cwd: checkout.root, env: options.env, signal });
    if (fetched !== pull.head) return { kind: 'moved' };
    await forceCheckout(pull.head, clone);
  } catch (error) {
    if (signal.aborted) return { kind: 'stopped' };
    // Being offline or signed out says nothing about the head, which stays pending.
    if (!(error instanceof OutsideCallError) || error.failure !== 'refused') throw error;
    return { kind: 'no-checkout', problem: error.message };
  }
  return keepingGitConfig(clone, () => installAndGate(pull, { ...options, env }));
}

async function installAndGate(pull: Head, options: GateMachineOptions): Promise<GateRun> {
  const { checkout, env, install, lockfiles, store, signal, timeoutMs } = options;
  const log = await openGateLog(options.logFolder, pull);
  let output = '';

  async function runStep(step: 'install' | 'gate', shell: string): Promise<GateRun> {
    log.write(`$ ${shell}\n`);
    const limits = { timeoutMs, signal, graceMs: GRACE_MS };
    const request = { shell, cwd: checkout.root, env, onOutput: log.write, ...limits };
    const result = await runContained(options.sandbox?.() ?? null, request);
    for (const refusal of result.refusals ?? []) log.write(`[${refusal}]\n`);
    if (result.ending === 'aborted') return { kind: 'stopped' };
    output = result.output;
    const lastLine = terminalText(output).trimEnd().split('\n').at(-1)?.trim() ?? '';
    return { kind: 'ran', step, ending: endingOf(result, timeoutMs), lastLine, logName: log.name };
  }

  try {
    const key = ['local-ci', 'install', checkout.root];
    const workdir = checkout.root;
    const fingerprint = install && (await lockfileFingerprint({ workdir, env, command: install, lockfiles }));
    const isInstalled = (await store.read(key, LAST_INSTALL))?.fingerprint === fingerprint;
    // After a half-done install, or a gate that may have installed by itself, nothing is known to be there.
    if (!isInstalled) await store.delete(key);
    if (install && fingerprint && !isInstalled) {
      const run = await runStep('install', install);
      if (run.kind !== 'ran' || !hasPassed(run.ending)) return run;
      await store.write(key, LAST_INSTALL, { fingerprint });
    }
    return await runStep('gate', options.gate);
  } finally {
    await log.close(output);
  }
}

function endingOf({ ending, exitCode, signal }: ProcessResult, timeoutMs: number): GateEnding {
  if (ending === 'timed-out') return { timeout: describeDuration(timeoutMs) };
  return exitCode === null ? { signal: signal ?? 'a signal' } : { exitCode };
}
