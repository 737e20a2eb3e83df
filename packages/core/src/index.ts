export { readFailure } from './agents/read-failure.ts';
export type * from './ports/adapter.ts';
export type { Spend } from './ports/agents.ts';
export type { Role } from './protocol/roles.ts';
export { GUARD_HOOK_COMMAND } from './skills/guard-hook.ts';
export { type SkillStyle, skillFiles } from './skills/skill-files.ts';
