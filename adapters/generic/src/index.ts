import type { Adapter } from '@agent-loop/core';
import { command, outcome } from './codex.ts';
import { installation } from './installation.ts';

/** Files for any agent that reads `AGENTS.md` or Agent Skills, and Codex as the tool that it launches. */
export const generic: Adapter = {
  name: 'generic',
  aliases: ['codex'],
  executable: 'codex',
  installLine: 'npm install -g @openai/codex',
  command,
  outcome,
  installation,
  // Codex can wait for a running command for 300 s at a time.
  openAgent: { marker: 'CODEX_THREAD_ID', sessionVariable: 'CODEX_THREAD_ID', waitSeconds: 280 },
};
