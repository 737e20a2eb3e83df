import { adapterContract } from '@agent-loop/testkit';
import { test } from 'vitest';
import { gemini } from './index.ts';

function failed(exitCode: number, said: string) {
  const error = { type: 'Error', message: `[API Error: ${said}]` };
  return { exitCode, stdout: `${JSON.stringify({ type: 'result', status: 'error', error })}\n` };
}

// Shortened from what Gemini CLI 0.72.0 printed in front of a model mock.
const samples = {
  finished: {
    exitCode: 0,
    stdout: '{"type":"result","status":"success","stats":{"input_tokens":400,"output_tokens":40}}\n',
  },
  usageLimit: failed(173, 'You have exhausted your daily quota on this model.'),
  outage: failed(247, 'Try later.'),
  login: failed(145, 'No.'),
};

for (const { name, run } of adapterContract(gemini, samples)) test(name, run);
