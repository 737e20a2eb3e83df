import { LOOP_COMMANDS, SKILLS } from '@agent-loop/core/internal';
import { expect } from 'vitest';

/** The arguments that a skill has its agent start with. The permission rules must let them through. */
export function firstCommandOf(name: string): string[] {
  const [, command = ''] = SKILLS.find((skill) => skill.name === name)?.steps[0]?.split('`') ?? [];
  expect(LOOP_COMMANDS).toContain(command);
  return command.split(' ').slice(1);
}
