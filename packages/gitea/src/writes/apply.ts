import type { ForgeEffect, ForgeOutcome } from '@agent-loop/core/internal';
import { type Api, encodePath } from '../http/api.ts';
import { remove, sendRepeatable } from '../http/repeatable.ts';
import { addLabel, createLabel, removeLabel } from './labels.ts';
import { comment, reply } from './posts.ts';
import { merge, openPull } from './pulls.ts';

export async function applyEffect(
  api: Api,
  viewer: () => Promise<string>,
  effect: ForgeEffect,
): Promise<ForgeOutcome> {
  switch (effect.type) {
    case 'comment':
      return { kind: 'done', id: await comment(api, effect, viewer) };
    case 'reply':
      return { kind: 'done', id: await reply(api, effect, viewer) };
    case 'open-pull':
      return { kind: 'done', id: await openPull(api, effect) };
    case 'merge':
      return merge(api, effect);
    case 'rerun-check':
      return { kind: 'declined', reason: `Gitea's API cannot rerun ${effect.check.name}` };
    case 'add-label':
      await addLabel(api, effect.number, effect.label);
      break;
    case 'remove-label':
      await removeLabel(api, effect.number, effect.label);
      break;
    case 'create-label':
      await createLabel(api, effect.label, effect);
      break;
    case 'edit-comment':
      await sendRepeatable(api, 'PATCH', `issues/comments/${effect.id}`, { body: effect.body });
      break;
    case 'delete-comment':
      await remove(api, `issues/comments/${effect.id}`);
      break;
    case 'delete-branch':
      await remove(api, `branches/${encodePath(effect.branch)}`);
      break;
    case 'set-status': {
      const { commit, state, context, description, url } = effect;
      const data = { state, context, description, target_url: url };
      await sendRepeatable(api, 'POST', `statuses/${commit}`, data);
    }
  }
  return { kind: 'done' };
}
