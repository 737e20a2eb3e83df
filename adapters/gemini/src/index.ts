import type { Adapter } from '@agent-loop/core';
import { command } from './command.ts';
import { installation } from './installation.ts';
import { outcome } from './outcome.ts';
import { KEYS, reach } from './reach.ts';
import { transcribe } from './transcribe.ts';

export const gemini: Adapter = {
  name: 'gemini',
  executable: 'gemini',
  installLine: 'npm install -g @google/gemini-cli',
  command,
  outcome,
  installation,
  keys: KEYS,
  reach,
  transcribe,
  openAgent: {
    marker: 'GEMINI_CLI',
    blankedGitSettings: ['credential.helper', 'core.sshCommand', 'core.hooksPath'],
    // Its shell ends a command only after 300 s without output, which the heartbeat prevents.
    waitSeconds: 3600,
  },
};
