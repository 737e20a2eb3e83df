import { UsageError } from '../../model/errors.ts';
import { type Role, roleName } from '../../model/roles.ts';

/** Two tries each on two pieces of work, and the first on a third. */
const MAX_FAILURES_IN_A_ROW = 5;

/** `excused`: it never started, or the provider, the user or a sleeping machine ended it. */
export type Attendance = 'answered' | 'failed' | 'excused';

export class BrokenAgentError extends UsageError {}

/** Stops a process whose agent never answers, before it has parked the whole queue. */
export class Breaker {
  private readonly failures = new Map<Role, number>();

  note(role: Role, attendance: Attendance): void {
    if (attendance === 'excused') return;
    const count = attendance === 'failed' ? (this.failures.get(role) ?? 0) + 1 : 0;
    this.failures.set(role, count);
    if (count < MAX_FAILURES_IN_A_ROW) return;
    throw new BrokenAgentError(
      `stopped: the ${roleName(role)} gave no usable result ${count} times in a row. Mend what the warnings name, take the blocked label off what was parked, and start again`,
    );
  }
}
