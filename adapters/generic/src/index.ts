import type { Adapter } from '@agent-loop/core';
import { command, probe } from './command.ts';
import { installation } from './installation.ts';
import { outcome } from './outcome.ts';
import { KEYS, reach } from './reach.ts';
import { transcribe } from './transcribe.ts';

/** Files for any agent that reads `AGENTS.md` or Agent Skills, and Codex as the tool that it launches. */
export const generic: Adapter = {
  name: 'generic',
  aliases: ['codex'],
  executable: 'codex',
  installLine: 'npm install -g @openai/codex',
  command,
  outcome,
  installation,
  keys: KEYS,
  reach,
  probe,
  transcribe,
  // Codex can wait for a running command for 300 s at a time.
  openAgent: { marker: 'CODEX_THREAD_ID', sessionVariable: 'CODEX_THREAD_ID', waitSeconds: 280 },
};
