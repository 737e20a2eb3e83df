import type { Reason } from '../../../model/reason.ts';
import { isTrusted } from '../../protocol/trust.ts';
import type { Facts } from '../facts.ts';
import { decisiveReviews, hasWriteAccess } from '../reviews.ts';

/** Anyone with write access can hold a pull request, and only they can take the request back. */
export function changeRequests({ snapshot, config }: Facts): Reason[] {
  return decisiveReviews(snapshot).flatMap(({ state, author }): Reason[] => {
    const isHeard = isTrusted(author, config);
    if (state !== 'CHANGES_REQUESTED' || !(isHeard || hasWriteAccess(author))) return [];
    const unheard = isHeard ? '' : '; they are not trusted, so no agent reads what they wrote';
    const message = `${author?.login} requested changes${unheard}`;
    return [{ code: 'changes-requested', message, owner: 'operator' }];
  });
}
