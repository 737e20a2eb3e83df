import type { Author, Pull } from '../../model/snapshot.ts';
import type { Config } from '../config/config.ts';

export type TrustRules = Pick<Config, 'trustedAuthors' | 'allowAuthorAssociations'>;

/** A list of logins decides alone. Without one the association does, and no bot is trusted. */
export function isTrusted(author: Author, rules: TrustRules): boolean {
  if (author === null || author.login === 'ghost') return false;
  if (rules.trustedAuthors.length > 0) return includesName(rules.trustedAuthors, author.login);
  return !author.isBot && includesName(rules.allowAuthorAssociations, author.association);
}

/** Running a fork's or a stranger's code would hand them this machine. */
export function mayCheckOut(pull: Pull, rules: TrustRules): boolean {
  return !pull.isFork && isTrusted(pull.author, rules);
}

/** Logins, labels and check names all ignore letter case. */
export function includesName(names: readonly string[], name: string): boolean {
  const wanted = name.toLowerCase();
  return names.some((candidate) => candidate.toLowerCase() === wanted);
}
