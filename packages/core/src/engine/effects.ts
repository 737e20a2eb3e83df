import { RefusalError, UsageError } from '../model/errors.ts';
import type { CheckoutEdits } from '../ports/checkout-edits.ts';
import type { ForgeEffect, ForgeOutcome } from '../ports/forge.ts';
import type { LocalReviewer } from '../ports/local-reviewer.ts';
import type { Notification, Report } from '../ports/machine.ts';
import type { LocalPorts, Ports } from '../ports/ports.ts';
import type { Prover, ReproFiles } from '../ports/prover.ts';
import type { CommandRequest, CommandResult, Workspace } from '../ports/workspace.ts';
import { CutOffError, wasCutOff } from './cut-off.ts';
import { type OptionalWrite, performOptionalWrite } from './optional-writes.ts';
import { performOnReview, type ReviewEffect } from './review-effects.ts';

/** One effect for each method of a port that takes a single request: `{ type: 'push', request }`. */
type EffectsOf<Port> = {
  [Method in keyof Port]: Port[Method] extends (request: infer Request) => Promise<unknown>
    ? { type: Method; request: Request }
    : never;
}[keyof Port];

type LocalWrites = Pick<CheckoutEdits, 'commitEdits' | 'setAside'>;
type LocalMethods = LocalWrites & LocalReviewer & Prover;
type LocalEffect =
  | (EffectsOf<LocalWrites> & { port: 'checkoutEdits' })
  | (EffectsOf<LocalReviewer> & { port: 'localReviewer' });

type ProverEffect = EffectsOf<Prover> & { port: 'prover' };

interface GateEffect {
  type: 'gate';
  name: string;
  number?: number;
  request: CommandRequest;
}

/** Something that a loop wants done. Only the engine does it. */
export type Effect =
  | ForgeEffect
  | EffectsOf<Workspace>
  | LocalEffect
  | ProverEffect
  | GateEffect
  | OptionalWrite
  | ReviewEffect
  | { type: 'resolve-thread'; number: number; thread: number }
  | { type: 'request-review'; number: number; login: string }
  | { type: 'scan'; text: string }
  | { type: 'notify'; notification: Notification }
  | { type: 'report'; report: Report };

type Methods = Workspace & LocalMethods;

export type OutcomeOf<Done extends Effect> = Done extends { type: infer Method extends keyof Methods }
  ? Awaited<ReturnType<Methods[Method]>>
  : Done extends ForgeEffect | ReviewEffect
    ? ForgeOutcome
    : Done extends GateEffect
      ? CommandResult
      : Done extends { type: 'scan' }
        ? string[]
        : Done extends { type: 'create-part' }
          ? number
          : Done extends { type: 'unless-refused' }
            ? boolean
            : undefined;

export async function perform(effect: Effect, ports: Ports): Promise<unknown> {
  if (effect.type === 'scan') return ports.leakScanner.scan(effect.text);
  if (effect.type === 'notify') return ports.notifier.notify(effect.notification);
  if (effect.type === 'report') return ports.reporter.report(effect.report);
  if (effect.type === 'gate') return performGate(effect, ports);
  if (effect.type === 'post-review' || effect.type === 'resolve-fixed') return performOnReview(effect, ports);
  if ('port' in effect && effect.port === 'prover') return performProof(effect, ports);
  if (effect.type === 'create-part' || effect.type === 'edit-pull' || effect.type === 'unless-refused')
    return performOptionalWrite(effect, ports);
  if ('port' in effect) return performLocally(effect, ports as LocalPorts);
  if (effect.type === 'install' || effect.type === 'run')
    return runCommand(effect.type, effect.request, ports);
  if ('request' in effect) return ports.workspace[effect.type](effect.request as never);
  if (!ports.forge) throw new UsageError(`this loop has no forge, so it cannot ${effect.type}`);
  if (effect.type === 'request-review') {
    if (ports.forge.requestReview) return ports.forge.requestReview(effect.number, effect.login);
    throw new RefusalError(`this forge cannot ask ${effect.login} for a review`, 'take it out of review-bot');
  }
  if (effect.type !== 'resolve-thread') return ports.forge.apply(effect);
  if (ports.forge.resolveThread) return ports.forge.resolveThread(effect.number, effect.thread);
  throw new RefusalError('this forge offers no way to resolve a conversation', 'resolve them by hand');
}

/** A gate that fails in time is run once more, before anybody pays for a turn over it. */
async function performGate({ name, number, request }: GateEffect, ports: Ports): Promise<CommandResult> {
  const run = (message: string): Promise<CommandResult> => {
    ports.reporter.report({ level: 'info', event: 'gate', number, message });
    return runCommand('run', { ...request, isGate: true }, ports);
  };
  const first = await run(`running ${name}: ${request.command}`);
  if (first.passed || first.timedOut) return first;
  const second = await run(`${name} failed, so it is run once more`);
  const message = `${name} failed and then passed on the same files, so it is a flake: ${request.command}`;
  if (second.passed) ports.reporter.report({ level: 'warning', event: 'flake', number, message });
  return second;
}

/** A command that failed for want of a network must not cost the agent a round, so it is run again. */
async function runCommand(
  type: 'install' | 'run',
  request: CommandRequest,
  ports: Ports,
): Promise<CommandResult> {
  const startedAt = ports.clock.now();
  const result = await ports.workspace[type](request);
  if (result.passed || !(await wasCutOff(ports, startedAt))) return result;
  throw new CutOffError(`\`${request.command}\``);
}

const WITHHELD = '(The output is withheld, because it may hold a secret.)';

/** What the prover returns gets posted, so it is scanned here. */
async function performProof(effect: ProverEffect, ports: Ports): Promise<unknown> {
  const { prover, leakScanner, clock } = ports;
  if (!prover) throw new UsageError('this loop has no prover, so it cannot run checks: set `proof: off`');
  async function scanned<Value extends { output?: string }>(value: Value): Promise<Value> {
    return value.output && (await leakScanner.scan(value.output)).length > 0
      ? { ...value, output: WITHHELD }
      : value;
  }
  if (effect.type === 'readReproFiles')
    return scannedFiles(await prover.readReproFiles(effect.request), ports);
  if (effect.type === 'reproduce') {
    const runs = await prover.reproduce(effect.request);
    return runs && Promise.all(runs.map(scanned));
  }
  const startedAt = clock.now();
  const proof = await prover.prove(effect.request);
  if (proof === null) return null;
  const hasFailed = proof.checks.some(({ verdict }) => verdict === 'refuted' || verdict === 'inconclusive');
  if (hasFailed && (await wasCutOff(ports, startedAt))) throw new CutOffError('a check');
  return {
    ...proof,
    checks: await Promise.all(proof.checks.map(scanned)),
    changedExpectations: await Promise.all(proof.changedExpectations.map(scanned)),
  };
}

async function scannedFiles(found: ReproFiles, { leakScanner }: Ports): Promise<ReproFiles> {
  if (found.kind === 'refused' || found.files.length === 0) return found;
  const leaks = await leakScanner.scan(found.files.map(({ text }) => text).join('\n'));
  return leaks.length === 0
    ? found
    : { kind: 'refused', problem: `its files cannot be posted (${leaks.join('; ')})` };
}

function performLocally(effect: LocalEffect, ports: LocalPorts): Promise<unknown> {
  if (effect.port === 'checkoutEdits') return ports.checkoutEdits[effect.type](effect.request as never);
  return ports.localReviewer[effect.type](effect.request as never);
}

export function say(event: string, message: string, number?: number): Effect {
  return { type: 'report', report: { level: 'info', event, message, number } };
}

export function warn(event: string, message: string, number?: number): Effect {
  return { type: 'report', report: { level: 'warning', event, message, number } };
}
