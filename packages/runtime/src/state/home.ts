import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Environment } from '../processes/run-process.ts';

/** Where everything that we keep on this machine lives. */
export function homeFolder(env: Environment): string {
  const userHome = env.HOME || homedir();
  const chosen = env.AGENT_LOOP_HOME?.trim();
  if (!chosen) return join(userHome, '.agent-loop');
  // No shell expands a tilde in quotes, a service file or a workflow.
  return resolve(chosen.replace(/^~(?=\/|$)/, () => userHome));
}
