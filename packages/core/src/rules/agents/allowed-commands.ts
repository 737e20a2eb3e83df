import type { Config } from '../config/config.ts';

const READING_GIT = ['status', 'diff', 'log', 'show', 'blame', 'grep', 'ls-files'].map(
  (verb) => `git ${verb}`,
);

/** Every brief asks for tests to be run, also in a project that has configured no gate. */
const USUAL_TEST_COMMANDS = [
  'npm test',
  'npm run test',
  'pnpm test',
  'yarn test',
  'bun test',
  'node --test',
  'pytest',
  'python -m pytest',
  'cargo test',
  'go test',
  'make test',
];

/** The text between two shell operators. Quotes, escapes and `2>&1` do not end it. */
const PLAIN_COMMAND = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[<>]&|[^;&|\n])+/g;

/** What an agent may run. Tools match a compound line part by part, so each part is listed alone. */
export function allowedCommands(config: Config): string[] {
  const lines = [config.install, config.preGate, config.qualityGates, config.gate, ...config.allowCommands];
  const commands = lines
    .flatMap((line) => line?.match(PLAIN_COMMAND) ?? [])
    .map((command) => command.trim().replace(/[ :]\*$/, ''))
    .filter((command) => command !== '');
  return [...new Set([...commands, ...USUAL_TEST_COMMANDS, ...READING_GIT])];
}

/** With these a line can run or write more than its parts show. */
const UNCLEAR = /[$`<>#\n]/;
const HARMLESS_REDIRECTION = / (?:2>&1|[12]?> ?\/dev\/null)(?= |$)/g;

/** Whether each part of a shell line is an allowed command, with any further arguments. */
export function isAllowedLine(line: string, allowed: readonly string[]): boolean {
  const parts = (line.trim().match(PLAIN_COMMAND) ?? []).map((part) => part.trim()).filter(Boolean);
  const isCovered = (part: string, command: string): boolean =>
    `${part} `.startsWith(`${command} `) &&
    !UNCLEAR.test(part.slice(command.length).replace(HARMLESS_REDIRECTION, ''));
  return parts.length > 0 && parts.every((part) => allowed.some((command) => isCovered(part, command)));
}
