import { adapterContract } from '@agent-loop/testkit';
import { test } from 'vitest';
import { generic } from './index.ts';

function failed(message: string) {
  return { exitCode: 1, stdout: `${JSON.stringify({ type: 'turn.failed', error: { message } })}\n` };
}

// Shortened from what Codex 0.177.3 printed in front of a model mock.
const samples = {
  finished: {
    exitCode: 0,
    stdout: '{"type":"turn.completed","usage":{"input_tokens":500,"output_tokens":50}}\n',
  },
  usageLimit: failed('exceeded retry limit, last status: 429 Too Many Requests'),
  outage: failed('unexpected status 503 Service Unavailable: Try later.'),
  login: failed('unexpected status 401 Unauthorized: No.'),
};

for (const { name, run } of adapterContract(generic, samples)) test(name, run);
