import { adapterContract } from '@agent-loop/testkit';
import { test } from 'vitest';
import { claudeCode } from './index.ts';

function result(exitCode: number, fields: object) {
  return {
    exitCode,
    stdout: `${JSON.stringify({ type: 'result', subtype: 'success', is_error: exitCode > 0, ...fields })}\n`,
  };
}

// Shortened from what Claude Code 2.1.358 printed in front of a model mock.
const samples = {
  finished: result(0, { total_cost_usd: 0.0018, usage: { input_tokens: 400, output_tokens: 40 } }),
  usageLimit: result(1, { api_error_status: 429, result: 'API Error: Request rejected (429)' }),
  outage: result(1, { api_error_status: 503, result: 'API Error: 503 Try later.' }),
  login: result(1, { api_error_status: 401, result: 'Failed to authenticate. API Error: 401 No.' }),
};

for (const { name, run } of adapterContract(claudeCode, samples)) test(name, run);
