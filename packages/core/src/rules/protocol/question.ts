import type { Role } from '../../model/roles.ts';
import { agentSentence, agentText } from '../text/agent-text.ts';
import { clip } from '../text/excerpts.ts';
import { parsePrefix } from './prefix.ts';

const MAX_LINE = 2000;
const MAX_CONTEXT = 12_000;

interface AskedQuestion {
  outcome?: 'question';
  question: string;
  context: string;
  replyWith: string;
}

/** A question is a comment of its own, and ends with the replies that it accepts. */
export function questionText(role: Role, { question, context, replyWith }: AskedQuestion): string {
  const parts = [
    `[${role}] Question: ${agentSentence(clip(question, MAX_LINE))}`,
    agentText(clip(context, MAX_CONTEXT)),
    `Reply with: ${agentSentence(clip(replyWith, MAX_LINE))}`,
  ];
  return parts.filter(Boolean).join('\n\n');
}

/** A posted question's first line without its prefix, and the replies that it accepts. */
export function splitQuestion(text: string): { asked: string; replyWith: string | undefined } {
  const [asked = ''] = (parsePrefix(text)?.text ?? text).replace(/^\W*Question\W*:[\s*_]*/i, '').split('\n');
  const replies = [...text.matchAll(/^[\s*_]*Reply with[*_]*:[\s*_]*(.+)$/gim)];
  return { asked, replyWith: replies.at(-1)?.[1] };
}
