import { judgeHookCall } from '@agent-loop/core/guard/judge';
import type { Environment } from '../processes/run-process.ts';
import { machineFacts } from './machine-facts.ts';

/** The one answer that every tool takes as a refusal. Most of them run the command after a crash. */
export const REFUSED = 2;
const GIT_TIMEOUT_MS = 5000;

/** The line for stderr, or null to allow the call. It never throws. */
export function refusalOf(readInput: () => string, cwd: string, env: Environment): string | null {
  function askGit(folder: string, args: string[]): string | null {
    // Slow to load, and few commands need it.
    const { spawnSync } = process.getBuiltinModule('node:child_process');
    const { status, stdout } = spawnSync('git', args, {
      cwd: folder,
      env,
      encoding: 'utf8',
      timeout: GIT_TIMEOUT_MS,
    });
    return status === 0 ? stdout : null;
  }

  try {
    const refusal = judgeHookCall(readInput(), machineFacts(cwd, env.HOME ?? '/', askGit));
    return refusal === null ? null : `agent-loop: ${refusal}`;
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    return `agent-loop: the guard failed (${cause}), so it refuses the command. Run \`agent-loop doctor\`.`;
  }
}
