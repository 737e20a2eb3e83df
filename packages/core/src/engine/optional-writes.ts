// Writes that a forge need not offer, or that we can do without. A feature that lacks its write says so.

import { RefusalError } from '../model/errors.ts';
import type { ForgeEffect, NewIssue } from '../ports/forge.ts';
import type { Ports } from '../ports/ports.ts';
import { isRefusal } from './headless/failures.ts';

export type OptionalWrite =
  | { type: 'create-part'; issue: NewIssue; links: { parent: number; blockedBy: number[] } }
  | { type: 'unless-refused'; write: ForgeEffect }
  | { type: 'edit-pull'; number: number; changes: { title?: string; body?: string } };

/** `create-part` resolves to the new issue's number, and `unless-refused` to whether it was done. */
export async function performOptionalWrite(
  write: OptionalWrite,
  { forge, reporter }: Ports,
): Promise<unknown> {
  if (write.type === 'unless-refused') {
    try {
      return (await forge?.apply(write.write))?.kind === 'done';
    } catch (error) {
      if (!isRefusal(error)) throw error;
      reporter.report({
        level: 'warning',
        event: 'refused',
        message: `${error.message}; going on without it`,
      });
      return false;
    }
  }
  if (write.type === 'edit-pull') {
    if (forge?.editPull) return forge.editPull(write.number, write.changes);
    const message = 'this forge offers no way to edit a pull request, so its description stays as it was';
    return reporter.report({ level: 'warning', event: 'not-edited', number: write.number, message });
  }
  if (!forge?.createIssue)
    throw new RefusalError('this forge offers no way to create an issue', 'create the parts by hand');
  const number = await forge.createIssue(write.issue);
  await forge.linkIssue?.(number, write.links);
  return number;
}
