import type { Adapter } from '@agent-loop/core';
import { command } from './command.ts';
import { installation } from './installation.ts';
import { outcome } from './outcome.ts';
import { KEYS, reach } from './reach.ts';
import { transcribe } from './transcribe.ts';

export const claudeCode: Adapter = {
  name: 'claude-code',
  aliases: ['claude'],
  executable: 'claude',
  installLine: 'npm install -g @anthropic-ai/claude-code',
  command,
  outcome,
  installation,
  keys: KEYS,
  reach,
  transcribe,
  openAgent: {
    marker: 'CLAUDECODE',
    sessionVariable: 'CLAUDE_CODE_SESSION_ID',
    // The shell tool allows ten minutes, in the foreground and by default in the background.
    waitSeconds: 540,
    restartLine: (role, args) => [`/agent-loop:start-${role}`, ...args].join(' '),
  },
};
