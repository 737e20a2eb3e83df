import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { ROOT } from '../architecture/sources.ts';
import { CLI_PATH } from '../support/cli-process.ts';
import { PAGES } from './pages.ts';

const INTRODUCTION = `# Commands

This is what \`--help\` prints for each command. \`npm run docs:update\` writes this page.

A command that fails prints the cause and the fix in one line. It exits with 1 for a mistake in the command or the settings, with 2 when the forge, git or another program failed, and with 3 when another process is already doing the work. Exit 10 means that it ended with work left for you.
`;

/** By command, from `agent-loop` down to `agent-loop pr review`. */
const helps = new Map<string, string>();

function collect(words: string[]) {
  const help = execFileSync(process.execPath, [CLI_PATH, ...words, '--help'], { env: {}, encoding: 'utf8' });
  helps.set(['agent-loop', ...words].join(' '), help);
  const listed = help.split('\nCommands:\n')[1]?.split('\n\n')[0] ?? '';
  for (const [, name] of listed.matchAll(/^ {2}(?!help)(\S+)/gm)) collect([...words, name]);
}

function codeOf(page: string) {
  return page.match(/^```sh[\s\S]*?^```|`[^`\n]+`/gm)?.join('\n') ?? '';
}

beforeAll(() => collect([]), 120_000);

test('every --help has an example and fits 80 columns', () => {
  expect([...helps.keys()]).toContain('agent-loop pr review');
  for (const [command, help] of helps) {
    expect(help.split('\nExample:\n')[1], command).toContain(command);
    expect(help.split('\n').filter((line) => line.length > 80)).toEqual([]);
  }
});

test('the reference is what --help prints', async () => {
  const sections = [...helps].map(([command, help]) => `## ${command}\n\n\`\`\`text\n${help}\`\`\`\n`);
  await expect([INTRODUCTION, ...sections].join('\n')).toMatchFileSnapshot(join(ROOT, 'docs/commands.md'));
});

test('every command line in the manual names a command, and only flags that it has', () => {
  const wrong = PAGES.filter(({ path }) => path !== 'docs/commands.md').flatMap(({ path, text }) =>
    [...codeOf(text).matchAll(/(?:`|^)(agent-loop (?:pr )?[a-z][a-z-]*)([^`|#\n]*)/gm)]
      .filter(([, command, rest]) => {
        const flags = rest.replace(/"[^"]*"|'[^']*'/g, '').match(/(?<= )--[a-z-]+/g) ?? [];
        return !helps.has(command) || flags.some((flag) => !helps.get(command).includes(`${flag} `));
      })
      .map(([line]) => `${path}: ${line}`),
  );
  expect(wrong).toEqual([]);
});
