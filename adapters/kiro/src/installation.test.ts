// Kiro cannot be run in tests, so its files are held to the formats that its documentation gives.
import { expect, test } from 'vitest';
import * as z from 'zod';
import { installation } from './installation.ts';

const { files } = installation({ role: 'executor', allowedCommands: ['make check.all'] });
const json = (path: string) => JSON.parse(files.find((file) => file.path === path)?.content ?? 'null');
const agent = json('.kiro/agents/agent-loop.json');

test('the hook file and the agent have only documented keys, with timeouts in their own units', () => {
  const hook = z.strictObject({
    name: z.string(),
    trigger: z.literal('PreToolUse'),
    matcher: z.string(),
    action: z.strictObject({ type: z.literal('command'), command: z.string() }),
    timeout: z.number().max(60),
  });
  z.strictObject({ version: z.literal('v1'), hooks: z.array(hook).min(1) }).parse(
    json('.kiro/hooks/agent-loop.json'),
  );

  const documented =
    'name description prompt tools resources model hooks mcpServers allowedTools toolsSettings';
  expect(documented.split(' ')).toEqual(expect.arrayContaining(Object.keys(agent)));
  const agentHook = z.strictObject({
    matcher: z.string(),
    command: z.string(),
    timeout_ms: z.number().min(1000),
  });
  z.strictObject({ preToolUse: z.array(agentHook).min(1) }).parse(agent.hooks);
});

test('its shell rules, read as whole-command patterns, allow the loop and the gates and nothing like them', () => {
  const matches = (patterns: string[], command: string) =>
    patterns.some((each) => new RegExp(`^${each}$`).test(command));
  const { allowedCommands, deniedCommands } = agent.toolsSettings.shell;
  const commands = [
    'agent-loop next --wait',
    'make check.all',
    'make check-all',
    'agent-loop setup operator',
  ];
  expect(commands.map((command) => matches(allowedCommands, command))).toEqual([true, true, false, false]);
  expect(matches(deniedCommands, 'gh pr merge 1')).toBe(true);
});

test('each skill keeps the limits of the Agent Skills format, and has no placeholder that the IDE leaves empty', () => {
  const skills = files.filter(({ path }) => path.endsWith('/SKILL.md'));
  expect(skills).toHaveLength(6);
  for (const { path, content } of skills) {
    const [, name] =
      /^---\nname: ([a-z0-9]+(?:-[a-z0-9]+)*)\ndescription: ".{1,1024}"\n---\n/.exec(content) ?? [];
    expect(path).toBe(`.kiro/skills/${name}/SKILL.md`);
    expect(content).not.toContain('$ARGUMENTS');
  }
});
