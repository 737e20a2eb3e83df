import type { ForgeEffect, ForgeOutcome } from '@agent-loop/core/internal';
import { hasStatus, unless } from '@agent-loop/rest';
import type { Api } from '../http/api.ts';
import { REPEATABLE } from '../http/transport.ts';
import type { RepositoryReader } from '../reads/repository.ts';
import { createPoster } from './posts.ts';
import { merge, openPull } from './pulls.ts';
import { sortingRefusals } from './refusals.ts';
import { rerun } from './rerun.ts';

const MAX_STATUS_DESCRIPTION = 140;
const MAX_LABEL_DESCRIPTION = 100;
const ESSENTIAL: ForgeEffect['type'][] = ['comment', 'add-label', 'open-pull'];

type RepeatableEffect = Exclude<
  ForgeEffect,
  { type: 'comment' | 'reply' | 'open-pull' | 'merge' | 'rerun-check' }
>;

export function createApplier(
  api: Api,
  repository: RepositoryReader,
): (effect: ForgeEffect) => Promise<ForgeOutcome> {
  const poster = createPoster(api, repository.viewer);

  async function apply(effect: ForgeEffect): Promise<ForgeOutcome> {
    switch (effect.type) {
      case 'comment':
      case 'reply':
        return { kind: 'done', id: await poster.post(effect) };
      case 'open-pull':
        return { kind: 'done', id: await openPull(api, effect, repository) };
      case 'merge':
        return merge(api, effect);
      case 'rerun-check':
        return rerun(api, effect.check);
      default:
        await sendRepeatable(api, effect);
        if (effect.type === 'delete-comment') poster.forget(effect.id);
        return { kind: 'done' };
    }
  }

  return (effect) => sortingRefusals(apply(effect), ESSENTIAL.includes(effect.type));
}

/** Each of these leaves the same state however often it arrives. */
function sendRepeatable(
  { rest: { issues, repos, git }, at }: Api,
  effect: RepeatableEffect,
): Promise<unknown> {
  const here = { ...at, ...REPEATABLE };
  switch (effect.type) {
    case 'edit-comment':
      return issues.updateComment({ ...here, comment_id: effect.id, body: effect.body });
    case 'delete-comment':
      return unless([404], issues.deleteComment({ ...here, comment_id: effect.id }));
    case 'add-label':
      return issues.addLabels({ ...here, issue_number: effect.number, labels: [effect.label] });
    case 'remove-label':
      // An issue that was deleted or transferred has no label here any more.
      return unless(
        [404, 410, 301, 307],
        issues.removeLabel({ ...here, issue_number: effect.number, name: effect.label }),
      );
    case 'create-label': {
      const description = shortened(effect.description, MAX_LABEL_DESCRIPTION);
      const label = { name: effect.label, color: effect.color.replace('#', ''), description };
      return unlessInPlace(/already.exists/i, issues.createLabel({ ...here, ...label }));
    }
    case 'set-status': {
      const { commit: sha, state, context, url } = effect;
      const description = shortened(effect.description, MAX_STATUS_DESCRIPTION);
      return repos.createCommitStatus({ ...here, sha, state, context, description, target_url: url });
    }
    case 'delete-branch':
      // A protected branch answers 422 as well.
      return unlessInPlace(
        /does not exist/i,
        unless([404], git.deleteRef({ ...here, ref: `heads/${effect.branch}` })),
      );
  }
}

/** GitHub answers 422 with these words when the state is already so. */
async function unlessInPlace(words: RegExp, write: Promise<unknown>): Promise<void> {
  try {
    await write;
  } catch (error) {
    if (!hasStatus(error, 422) || !words.test(error.reason)) throw error;
  }
}

function shortened(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}
