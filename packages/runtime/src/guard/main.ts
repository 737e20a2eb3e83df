// The entry of `agent-loop guard`, bundled as CommonJS on its own. Streams and child processes are slow to
// load, so it uses file descriptors, and loads `child_process` only when a rule has a question for git.
import { readFileSync, writeSync } from 'node:fs';
import { judgeHookCall } from '@agent-loop/core/guard';
import { machineFacts } from './machine-facts.ts';

/** The one answer that every tool takes as a refusal. Most of them run the command after a crash. */
const REFUSED = 2;
const GIT_TIMEOUT_MS = 5000;

function askGit(folder: string, args: string[]): string | null {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { status, stdout } = spawnSync('git', args, {
    cwd: folder,
    encoding: 'utf8',
    timeout: GIT_TIMEOUT_MS,
  });
  return status === 0 ? stdout : null;
}

function judge(): string | null {
  try {
    return judgeHookCall(
      readFileSync(0, 'utf8'),
      machineFacts(process.cwd(), process.env.HOME ?? '/', askGit),
    );
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    return `the guard failed (${cause}), so it refuses the command. Run \`agent-loop doctor\`.`;
  }
}

const refusal = judge();
if (refusal !== null) {
  writeSync(2, `agent-loop: ${refusal}\n`);
  process.exitCode = REFUSED;
}
