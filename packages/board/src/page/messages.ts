// What a card says under its title.
import type { StatusItem } from '@agent-loop/core/internal';
import { counted, roleName, sentence } from './words.ts';

/** The terminal's remedy, for which the card has a button. */
const TO_RESUME = / To resume: remove the .*$/;

const TASKS: Record<string, string> = {
  implement: 'is writing the change',
  plan: 'is writing a plan',
  address: 'is answering what is open',
  review: 'is reviewing it',
  qa: 'is trying it out',
  prove: 'is running its checks',
};

const APPROVALS: Record<string, string> = {
  plan: 'The executor has a plan, and writes no code until you approve it.',
  split: 'The executor would split this issue. The parts are created when you approve.',
};

export function messageOf(item: StatusItem): string {
  const { state, turn, message, approval } = item;
  const role = roleName(turn);
  if (state === 'ready') return readyMessage(item);
  if (state === 'working') return sentence(`the ${role} ${TASKS[message] ?? `is at work: ${message}`}`);
  if (state === 'parked') return sentence(message.replace(TO_RESUME, ''));
  // These may start with the name of a check or a branch, which keeps its case.
  if (state === 'stuck') return sentence(`no agent can go on: ${message}`);
  if (state !== 'question' && !message.startsWith(`the ${role} `))
    return sentence(`${turn === 'wait' ? 'it waits' : `it is the ${role}’s turn`}: ${message}`);
  return APPROVALS[approval?.kind ?? ''] ?? sentence(message);
}

/** Those that ask something of the operator. */
export function notesOf({ beforeMerge = [], baseTested }: StatusItem): string[] {
  return beforeMerge.filter((note) => note !== baseTested);
}

function readyMessage(item: StatusItem): string {
  const { message, proof, flags = [], behind } = item;
  const toRead = notesOf(item).length + flags.length;
  const facts = [
    proof ?? message,
    toRead > 0 ? `${counted(toRead, 'note')} to read before you merge` : null,
    behind ? `it is ${counted(behind, 'commit')} behind its base` : null,
  ];
  return facts.flatMap((fact) => (fact ? sentence(fact) : [])).join(' ');
}
