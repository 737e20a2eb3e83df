import type { Question } from '../briefs/results.ts';
import { agentSentence, agentText } from '../text/agent-text.ts';
import { clip } from '../text/excerpts.ts';
import type { Role } from './roles.ts';

const MAX_LINE = 2000;
const MAX_CONTEXT = 12_000;

/** A question is a comment of its own, and ends with the replies that it accepts. */
export function questionText(role: Role, { question, context, replyWith }: Question): string {
  const parts = [
    `[${role}] Question: ${agentSentence(clip(question, MAX_LINE))}`,
    agentText(clip(context, MAX_CONTEXT)),
    `Reply with: ${agentSentence(clip(replyWith, MAX_LINE))}`,
  ];
  return parts.filter(Boolean).join('\n\n');
}
