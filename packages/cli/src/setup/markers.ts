import { join } from 'node:path';
import { ROLE_FILE } from '@agent-loop/core/guard';
import { type Adapter, ROLES, type Role, UsageError } from '@agent-loop/core/internal';
import { readText } from '@agent-loop/runtime';

/** The adapters that `setup` has installed in a clone, one a line. */
export const ADAPTERS_FILE = '.agent-loop/adapters';

/** Null for a clone without a role. */
export async function readRole(root: string): Promise<Role | null> {
  const text = await readText(join(root, ROLE_FILE));
  if (text === null) return null;
  const role = ROLES.find((name) => name === text.trim().toLowerCase());
  if (role) return role;
  throw new UsageError(
    `${ROLE_FILE} names no role: run \`agent-loop setup ROLE\` with one of ${ROLES.join(', ')}, operator`,
  );
}

export async function adaptersSetUp(root: string, adapters: readonly Adapter[]): Promise<Adapter[]> {
  const names = (await readText(join(root, ADAPTERS_FILE)))?.split(/\s+/) ?? [];
  return adapters.filter(({ name }) => names.includes(name));
}
