import type { Refusal } from './refusals.ts';

/** What acts as the operator. With a `flag`, the command does so only when that is given. */
const OPERATOR_COMMANDS: readonly { name: string; flag?: string }[] = [
  { name: 'approve' },
  { name: 'board' },
  { name: 'cancel' },
  { name: 'prove', flag: '--command' },
  { name: 'prove', flag: '--install' },
  { name: 'prove', flag: '--keeps' },
  { name: 'steer' },
];

/** The operator's command that these arguments of `agent-loop` give; null when they give none. */
export function operatorCommandIn(args: readonly string[]): string | null {
  const [name, ...rest] = args[0] === '--' ? args.slice(1) : args;
  if (rest.length === 1 && ['-h', '--help'].includes(rest[0] ?? '')) return null;
  const flags = rest.map((word) => word.split('=', 1)[0]);
  const found = OPERATOR_COMMANDS.find(
    (each) => each.name === name && (!each.flag || flags.includes(each.flag)),
  );
  return found ? ['agent-loop', found.name, found.flag ?? []].flat().join(' ') : null;
}

export function onlyTheOperator(command: string): string {
  return `\`${command}\` acts as the operator, and this clone has an agent's role. The operator runs it in a clone without one.`;
}

/** Refuses a comment that gives one of the operator's commands. */
export function judgePost(text: string): Refusal {
  const name = /(?:^|[\n"]|\\n)[\s`*_>/-]{0,20}agent-loop\s+(approve|steer|cancel)\b/i.exec(text)?.[1];
  return name ? onlyTheOperator(`agent-loop ${name.toLowerCase()}`) : null;
}
