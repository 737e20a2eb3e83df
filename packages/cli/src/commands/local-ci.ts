import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Context } from '../context.ts';
import { type LocalCiFlags, runLocalCi } from '../local-ci/run-local-ci.ts';
import { parseSeconds, withExample } from '../options.ts';
import { first, parseName, scriptRepoOption, withUsageLine } from '../signals/flags.ts';
import { asScript } from '../signals/run-signals.ts';

export function addLocalCi(program: Command, context: Context): void {
  const finish = new Option('--finish-superseded', 'let a run finish although its head was replaced');
  const command = program
    .command('local-ci')
    .description("run the gate on each pull request's head, and post the result as a commit status")
    .addOption(scriptRepoOption())
    .requiredOption('--gate <command>', 'passes with exit 0', first(parseName))
    .option('--context <name>', "the status's name (default local-ci)", first(parseName))
    .option('--trusted-authors <a,b>', "whose code may run, in place of the block's list", first(parseLogins))
    .option('--log-url <base>', 'where the log folder is served', first(parseWebAddress))
    .option('--wait [secs]', 'keep running, and look this often (default 30)', first(parseSeconds))
    .option('--install <command>', 'runs before the gate when a lockfile changed', first(parseName))
    .option('--lockfiles <a,b>', 'with --install: in place of the usual lockfiles', first(parseList))
    .option(
      '--head-check <secs>',
      'look for a newer head this often in a run (default 60)',
      first(parseSeconds),
    )
    .addOption(finish.conflicts('headCheck'))
    .option(
      '--timeout <secs>',
      'end an install or a gate after this long (default 3600)',
      first(parseSeconds),
    );
  withExample(
    withUsageLine(command),
    'agent-loop local-ci --gate "npm test" --install "npm ci" --wait',
  ).action((flags: LocalCiFlags) => {
    if (flags.lockfiles && flags.install === undefined) command.error('error: --lockfiles needs --install');
    return asScript(context, 'local-ci', () => runLocalCi(context, flags));
  });
}

function parseList(text: string): string[] {
  const items = parseName(text).split(',');
  const names = items.map((item) => item.trim()).filter(Boolean);
  if (names.length === 0) throw new InvalidArgumentError('Give names with commas between them.');
  return names;
}

function parseLogins(text: string): string[] {
  return parseList(text).map((login) => login.replace(/^@/, ''));
}

function parseWebAddress(text: string): string {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError('Give an address that starts with http:// or https://.');
}
