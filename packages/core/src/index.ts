export type * from './ports/adapter.ts';
export type { Spend } from './ports/agents.ts';
export type { Role } from './protocol/roles.ts';
