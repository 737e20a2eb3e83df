import { expect, test } from 'vitest';
import { inClaudeCode } from '../open-agent/steps.ts';
import { LOOPS } from './loops.ts';

test.each(Object.keys(LOOPS))(
  '%s does not start in an open agent whose hook crashes or is missing',
  async (name) => {
    const loop = await LOOPS[name]();
    const command = name === 'run' ? ['next'] : loop.command;
    const refusal = (why: string) => ({
      exitCode: 1,
      stderr: expect.stringMatching(`the guard is not working in claude-code: .*${why}`),
    });
    loop.env.GH_TOKEN = loop.standIn.tokenOf('operator');
    await inClaudeCode(loop, 'executor');
    loop.standIn.requests.length = 0;

    loop.addProgram('agent-loop', 'exit 1');
    expect(await loop.cli(command)).toMatchObject(refusal('crashes'));
    loop.write({ '.claude/settings.local.json': null });
    expect(await loop.cli(command)).toMatchObject(refusal('missing'));
    expect(loop.standIn.requests.filter(({ method }) => method !== 'GET')).toEqual([]);
  },
);
