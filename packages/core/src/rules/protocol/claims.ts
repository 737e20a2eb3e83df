import type { Comment } from '../../model/snapshot.ts';
import { isTrusted, type TrustRules } from './trust.ts';

const RACE_WINDOW_MS = 10 * 60_000;
const CLAIM = /^\[executor\] Claimed by (\S[^\r\n]*)$/;

export interface Claim {
  /** The comment's id. */
  id: number;
  clone: string;
  login: string;
  createdAt: number;
}

/** Protocol 0.2's exact text. It takes no marker, because 0.2 compares the whole comment. */
export function claimText(clone: string): string {
  return `[executor] Claimed by ${clone}`;
}

export function isIssueClaim(body: string): boolean {
  return CLAIM.test(body.trim());
}

/** The claims of trusted authors on an issue, lowest id first. */
export function readClaims(comments: readonly Comment[], rules: TrustRules): Claim[] {
  return comments
    .flatMap(({ id, author, body, createdAt }) => {
      const clone = CLAIM.exec(body.trim())?.[1];
      return clone && author && isTrusted(author, rules)
        ? [{ id, clone, login: author.login, createdAt }]
        : [];
    })
    .sort((left, right) => left.id - right.id);
}

/** The claim that beats `mine`, else `mine`: a lower id wins if it was made at most 10 minutes earlier. */
export function raceWinner(claims: readonly Claim[], mine: Claim): Claim {
  const rivals = claims.filter(
    ({ id, createdAt }) => id < mine.id && mine.createdAt - createdAt <= RACE_WINDOW_MS,
  );
  return rivals.reduce((lowest, claim) => (claim.id < lowest.id ? claim : lowest), mine);
}
