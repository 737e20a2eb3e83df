import { UsageError } from '@agent-loop/core/internal';
import { type ProcessRequest, type ProcessResult, runProcess } from '../processes/run-process.ts';
import type { Access, Sandbox } from './sandbox.ts';

/** `runProcess`, inside the sandbox where there is one. */
export async function runContained(
  sandbox: Sandbox | null,
  request: ProcessRequest,
  _access: Access = {},
): Promise<ProcessResult> {
  if (sandbox === null) return runProcess(request);
  throw new UsageError('this build cannot contain commands: set `contain: off`');
}
