import type { Attaching } from './attachments.ts';
import type { CheckoutEdits } from './checkout-edits.ts';
import type { Forge } from './forge.ts';
import type { LocalReviewer } from './local-reviewer.ts';
import type { Clock, LeakScanner, Notifier, Reporter, Store } from './machine.ts';
import type { Prover } from './prover.ts';
import type { Workspace } from './workspace.ts';

/** What the engine acts through. A loop that needs more names a wider type. */
export interface Ports {
  workspace: Workspace & Partial<Attaching>;
  store: Store;
  clock: Clock;
  notifier: Notifier;
  reporter: Reporter;
  leakScanner: LeakScanner;
  /** Absent in a loop that stays on this machine. */
  forge?: Forge;
  /** Needed once an agent gives a check or a repro. */
  prover?: Prover;
}

/** For a loop that works in the user's own checkout. */
export interface LocalPorts extends Ports {
  checkoutEdits: CheckoutEdits;
  localReviewer: LocalReviewer;
}

export interface ForgePorts extends Ports {
  forge: Forge;
}
