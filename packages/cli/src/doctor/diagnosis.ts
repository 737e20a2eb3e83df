import { AgentLoopError } from '@agent-loop/core/internal';

/** One line of the report. The text of a failure has its fix. */
export interface Diagnosis {
  state: 'ok' | 'warn' | 'FAIL' | 'skip';
  subject: string;
  text: string;
}

export function diagnosis(state: Diagnosis['state'], subject: string, text: string): Diagnosis {
  return { state, subject, text };
}

/** Our errors already say the cause and the fix. */
export function failureOf(subject: string, error: unknown): Diagnosis {
  if (!(error instanceof AgentLoopError)) throw error;
  return diagnosis('FAIL', subject, error.message);
}

/** A check that fails does not stop the others. */
export async function attempt(subject: string, check: () => Promise<Diagnosis[]>): Promise<Diagnosis[]> {
  return check().catch((error: unknown) => [failureOf(subject, error)]);
}
