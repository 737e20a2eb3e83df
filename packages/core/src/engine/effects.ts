import { OutsideCallError, UsageError } from '../model/errors.ts';
import type { CheckoutEdits } from '../ports/checkout-edits.ts';
import type { ForgeEffect, ForgeOutcome } from '../ports/forge.ts';
import type { LocalReviewer } from '../ports/local-reviewer.ts';
import type { Notification, Report } from '../ports/machine.ts';
import type { LocalPorts, Ports } from '../ports/ports.ts';
import type { CommandRequest, CommandResult, Workspace } from '../ports/workspace.ts';
import { wasCutOff } from './cut-off.ts';

/** One effect for each method of a port that takes a single request: `{ type: 'push', request }`. */
export type EffectsOf<Port> = {
  [Method in keyof Port]: Port[Method] extends (request: infer Request) => Promise<unknown>
    ? { type: Method; request: Request }
    : never;
}[keyof Port];

type LocalWrites = Pick<CheckoutEdits, 'commitEdits' | 'setAside'>;
type LocalMethods = LocalWrites & LocalReviewer;
type LocalEffect =
  | (EffectsOf<LocalWrites> & { port: 'checkoutEdits' })
  | (EffectsOf<LocalReviewer> & { port: 'localReviewer' });

/** Something that a loop wants done. Only the engine does it. */
export type Effect =
  | ForgeEffect
  | EffectsOf<Workspace>
  | LocalEffect
  | { type: 'scan'; text: string }
  | { type: 'notify'; notification: Notification }
  | { type: 'report'; report: Report };

export type OutcomeOf<Done extends Effect> = Done['type'] extends keyof Workspace
  ? Awaited<ReturnType<Workspace[Done['type']]>>
  : Done['type'] extends keyof LocalMethods
    ? Awaited<ReturnType<LocalMethods[Done['type']]>>
    : Done extends ForgeEffect
      ? ForgeOutcome
      : Done extends { type: 'scan' }
        ? string[]
        : undefined;

export async function perform(effect: Effect, ports: Ports): Promise<unknown> {
  if (effect.type === 'scan') return ports.leakScanner.scan(effect.text);
  if (effect.type === 'notify') return ports.notifier.notify(effect.notification);
  if (effect.type === 'report') return ports.reporter.report(effect.report);
  if ('port' in effect) return performLocally(effect, ports as LocalPorts);
  if (effect.type === 'install' || effect.type === 'run')
    return runCommand(effect.type, effect.request, ports);
  if ('request' in effect) return ports.workspace[effect.type](effect.request as never);
  if (!ports.forge) throw new UsageError(`this loop has no forge, so it cannot ${effect.type}`);
  return ports.forge.apply(effect);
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
  throw new OutsideCallError(
    `\`${request.command}\` failed while this machine was asleep or offline`,
    'transient',
  );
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
