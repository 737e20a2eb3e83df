import * as z from 'zod';

export const ROLES = ['executor', 'reviewer', 'qa'] as const;
export const roleSchema = z.enum(ROLES);

/** One of the agents that talk on a pull request. */
export type Role = (typeof ROLES)[number];
