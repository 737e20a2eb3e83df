import { oneLine, withoutInvisible } from './characters.ts';
import { clip } from './excerpts.ts';
import { withoutForgeries } from './forgeries.ts';

const MAX_MESSAGE_LENGTH = 5000;
/** Forges allow 255 or 256. */
const MAX_TITLE_LENGTH = 250;
/** Only a person can certify a commit, and `sign-off` adds theirs. */
const SIGN_OFF = /^[ \t]*signed-off-by:.*\n?/gim;
/** Some forges make a draft of a pull request whose title starts so. */
const DRAFT_PREFIX = /^(?:(?:(?:wip|draft):|\[(?:wip|draft)\])\s*)+/i;

/** An agent's commit message, which can neither close an issue nor skip CI. Null when it gave none. */
export function agentCommitMessage(message: string | undefined): string | null {
  const text = withoutInvisible(clip(message ?? '', MAX_MESSAGE_LENGTH)).replace(SIGN_OFF, '');
  return withoutForgeries(text).trim() || null;
}

/** An agent's title for a pull request, which a squash makes a commit's subject. Null when it gave none. */
export function agentTitle(title: string | undefined): string | null {
  const line = oneLine(withoutInvisible(clip(title ?? '', MAX_MESSAGE_LENGTH))).replace(DRAFT_PREFIX, '');
  return clip(withoutForgeries(line), MAX_TITLE_LENGTH) || null;
}
