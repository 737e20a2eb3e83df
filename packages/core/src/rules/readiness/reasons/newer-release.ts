import type { Reason } from '../../../model/reason.ts';
import type { Facts } from '../facts.ts';

/** A later release's record may hold a lease or an objection. Its verdicts are void, and so hold by themselves. */
export function newerReleaseReasons({ conversation }: Facts): Reason[] {
  const post = conversation.timeline.find(
    ({ isNewer, role }) => isNewer && role !== 'reviewer' && role !== 'qa',
  );
  if (!post) return [];
  const message = `comment ${post.id} was written by a newer agent-loop: upgrade this one`;
  return [{ code: 'newer-release', message, owner: 'operator' }];
}
