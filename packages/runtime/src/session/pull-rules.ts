import {
  changedRules,
  OutsideCallError,
  parseConfig,
  type Reporter,
  type RulesChange,
} from '@agent-loop/core/internal';
import { scrubCredentials } from '../git/failures.ts';
import { type GitOptions, git, tryGit } from '../git/git.ts';

/** Fast-forwards the current branch, and says which rule files that changed. */
export async function pullRules(options: GitOptions, reporter: Reporter): Promise<RulesChange> {
  const before = await gitOrItsWords(['rev-parse', '--verify', 'HEAD'], options);
  await gitOrItsWords(['pull', '--ff-only', '--no-rebase', '--quiet'], options);
  const after = await git(['rev-parse', 'HEAD'], options);
  return findRulesChange({ before, after }, options, reporter);
}

/** The rule files that differ between two commits. The `rules` setting is that of the later one. */
export async function findRulesChange(
  { before, after }: Omit<RulesChange, 'files'>,
  options: GitOptions,
  reporter: Reporter,
): Promise<RulesChange> {
  if (before === after) return { before, after, files: [] };
  const names = await git(
    ['diff', '--name-only', '--no-renames', '--no-relative', '-z', before, after],
    options,
  );
  const agentsMd = await tryGit(['cat-file', 'blob', `${after}:AGENTS.md`], options);
  const reading = parseConfig(agentsMd.exitCode === 0 ? agentsMd.stdout : null);
  if ('problem' in reading) {
    const message = `only AGENTS.md was compared, because its block is not valid: ${reading.problem}`;
    reporter.report({ level: 'warning', event: 'invalid-config', message });
  }
  const rules = 'config' in reading ? reading.config.rules : [];
  return { before, after, files: changedRules(names.split('\0'), rules) };
}

/** Protocol 0.2 shows git's own line. */
async function gitOrItsWords(args: string[], options: GitOptions): Promise<string> {
  const { exitCode, stdout, stderr } = await tryGit(args, options);
  if (exitCode === 0) return stdout.trim();
  const line = /^(?:fatal|error):.*/m.exec(stderr) ?? /\S.*/.exec(stderr);
  throw new OutsideCallError(
    scrubCredentials(line?.[0] ?? `git exited with ${exitCode}`, options.env),
    'refused',
  );
}
