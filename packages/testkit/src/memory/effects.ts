import {
  type Comment,
  type ForgeEffect,
  type ForgeOutcome,
  findOpenedPull,
  includesName,
  readMarker,
} from '@agent-loop/core/internal';
import { rerun } from './checks.ts';
import type { MemoryRepo } from './repo.ts';
import { refusal } from './state.ts';

type EffectOf<Type> = Extract<ForgeEffect, { type: Type }>;

export function applyEffect(repo: MemoryRepo, effect: ForgeEffect, login: string): ForgeOutcome {
  switch (effect.type) {
    case 'comment':
    case 'reply':
      return { kind: 'done', id: postOnce(repo, effect, login) };
    case 'open-pull':
      return { kind: 'done', id: openPull(repo, effect, login) };
    case 'merge':
      return outcomeOf(merge(repo, effect));
    case 'rerun-check':
      return outcomeOf(rerun(repo.state, effect.check));
    case 'edit-comment':
      repo.editComment(effect.id, effect.body);
      break;
    case 'delete-comment':
      repo.deleteComment(effect.id);
      break;
    case 'add-label':
      repo.addLabel(effect.number, effect.label);
      break;
    case 'remove-label':
      repo.removeLabel(effect.number, effect.label);
      break;
    case 'create-label':
      if (!includesName(repo.state.labels, effect.label)) repo.state.labels.push(effect.label);
      break;
    case 'set-status':
      repo.setStatus(effect.commit, effect);
      break;
    case 'delete-branch':
      repo.deleteBranch(effect.branch);
      break;
  }
  return { kind: 'done' };
}

function outcomeOf(problem: string | null): ForgeOutcome {
  return problem === null ? { kind: 'done' } : { kind: 'declined', reason: problem };
}

function postOnce(repo: MemoryRepo, effect: EffectOf<'comment' | 'reply'>, as: string): number {
  const { number, body } = effect;
  const id = readMarker(body)?.marker?.id;
  // Anybody can copy a marker, so only this login's comments count.
  const isThisPost = (comment: Comment): boolean =>
    id !== undefined && comment.author?.login === as && readMarker(comment.body)?.marker?.id === id;
  if (effect.type === 'comment') {
    return repo.comments(number).find(isThisPost)?.id ?? repo.comment(number, body, { as });
  }
  const thread = repo.state
    .pull(number)
    .inlineComments.filter(({ inReplyTo }) => inReplyTo === effect.thread);
  return thread.find(isThisPost)?.id ?? repo.reply(number, effect.thread, body, { as });
}

function openPull(
  repo: MemoryRepo,
  { branch, base, title, body }: EffectOf<'open-pull'>,
  as: string,
): number {
  const opened = findOpenedPull(repo.pullsFrom(branch), body);
  if (opened) return opened.number;
  const [head, tip] = [repo.head(branch), repo.head(base)];
  if (head === null || tip === null) throw refusal(`${head === null ? branch : base} is not a branch`);
  if (repo.state.commits.contains(tip, head)) throw refusal(`no commits between ${base} and ${branch}`);
  return repo.openPull({ branch, base, title, body, as });
}

function merge({ state }: MemoryRepo, { number, head, method }: EffectOf<'merge'>): string | null {
  const pull = state.pull(number);
  if (pull.item.state === 'merged' && pull.item.head === head) return null;
  if (!state.repository.mergeMethods.includes(method)) return `the ${method} method is not allowed`;
  return state.merge(pull, head);
}
