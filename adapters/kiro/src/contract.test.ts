import { adapterContract } from '@agent-loop/testkit';
import { test } from 'vitest';
import { kiro } from './index.ts';

// Stand-ins: Kiro was never run. The limit's words are from reports of its errors, and the rest are guesses.
const samples = {
  finished: { exitCode: 0, stdout: 'Finished.\n' },
  usageLimit: { exitCode: 0, stderr: '\u001b[31mYou have reached your monthly usage limit.\u001b[0m\n' },
  outage: { exitCode: 1, stderr: 'error: Service Unavailable\n' },
  login: { exitCode: 1, stderr: 'error: You are not logged in\n' },
};

for (const { name, run } of adapterContract(kiro, samples)) test(name, run);
