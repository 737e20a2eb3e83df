import * as z from 'zod';

export const ROLES = ['executor', 'reviewer', 'qa'] as const;
export const roleSchema = z.enum(ROLES);

/** One of the agents that talk on a pull request. */
export type Role = (typeof ROLES)[number];

/** What follows "the" in a sentence. */
export function roleName(role: Role | 'operator' | null): string {
  return role === 'qa' ? 'QA agent' : (role ?? 'agent');
}
