import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MERGE } from '@agent-loop/core/guard';
import { expect, onTestFinished, test } from 'vitest';
import type { Context } from '../context.ts';
import { checkGuard } from './guard-check.ts';

const guardHook = {
  base: 'clone',
  path: 'hook.json',
  commandIn: ({ command }: { command: string }) => command,
};
const adapter = { name: 'tool', openAgent: { marker: 'IN_TOOL' }, installation: () => ({ guardHook }) };

test("a loop's start fails while the calling tool's stand-in hook does not work, and only with a role", async () => {
  const root = mkdtempSync(join(tmpdir(), 'agent-loop-guard-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const context = { adapters: [adapter], env: { IN_TOOL: '1' } } as unknown as Context;
  const install = (command: string) => writeFileSync(join(root, 'hook.json'), JSON.stringify({ command }));
  await expect(checkGuard(context, root)).resolves.toBeUndefined();

  mkdirSync(join(root, '.agent-loop'));
  writeFileSync(join(root, '.agent-loop/role'), 'executor\n');
  await expect(checkGuard(context, root)).rejects.toThrow('hook.json is missing');
  install('exit 1');
  await expect(checkGuard(context, root)).rejects.toThrow('the guard is not working in tool');
  install(`read -r call; case $call in *merge*) echo '${MERGE}' >&2; exit 2; esac`);
  await expect(checkGuard(context, root)).resolves.toBeUndefined();
});
