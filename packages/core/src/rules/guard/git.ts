import { type Arguments, hasOption, readArguments, splitAt, valuesOf } from './arguments.ts';
import { judgeDestination } from './branches.ts';
import type { GitCall, GitState } from './git-state.ts';
import { firstRefusal, type Refusal, unreadable } from './refusals.ts';
import { isKnown } from './shell/invocation.ts';

/** An alias cannot hide one of git's own commands, so these need no look at the configuration. */
const COMMON_COMMANDS =
  `add am apply bisect blame branch cat-file checkout cherry-pick clean clone commit config
describe diff fetch grep init log ls-files ls-remote ls-tree merge merge-base mv pull rebase reflog remote reset
restore rev-list rev-parse revert rm show stash status submodule switch tag worktree`.split(/\s/);
const PUSHES = ['push', 'send-pack', 'subtree'];
const EVERY_BRANCH = ['--all', '--branches', '--mirror'];
const VALUED = '-o --push-option --repo --receive-pack --exec --recurse-submodules -P --prefix';

export function mayPushOrBeAlias({ command }: GitCall): boolean {
  return command !== '' && !COMMON_COMMANDS.includes(command);
}

/** The line of shell that a call stands for, if its command is an alias. */
export function aliasedLine(call: GitCall, state: GitState): string | null {
  const alias = PUSHES.includes(call.command) ? undefined : state.config(`alias.${call.command}`).at(-1);
  if (alias === undefined) return null;
  const settings = call.settings.map((setting) => `-c ${quoted(setting)}`).join(' ');
  const start = alias.startsWith('!') ? alias.slice(1) : `git ${settings} ${alias}`;
  return [start, ...call.args.map(quoted)].join(' ');
}

export function quoted(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

export function judgeGit(call: GitCall, state: GitState): Refusal {
  if (!isKnown(call.command)) return unreadable('which git command this is', 'Write it out.');
  if (!PUSHES.includes(call.command)) return null;
  const args = readArguments(call.args, VALUED);
  if (call.command === 'subtree' && args.operands.shift() !== 'push') return null;
  if (hasOption(args, '-h --help') || (hasOption(args, '-n --dry-run') && !hasOption(args, '--no-dry-run'))) {
    return null;
  }
  return firstRefusal(destinations(args, state), (ref) => judgeDestination(ref, state.repository));
}

/** Lazily, so that the plain cases are refused without a look at the configuration. */
function* destinations(args: Arguments, state: GitState): Generator<string> {
  const [remote = valuesOf(args, '--repo').at(-1), ...refspecs] = args.operands;
  // Git takes any clear abbreviation of a long option.
  const pushesAll = args.options.some(({ name }) => EVERY_BRANCH.some((option) => option.startsWith(name)));
  if (pushesAll) yield '*';
  // An unknown word may hold the remote and a branch.
  if (remote !== undefined && !isKnown(remote) && refspecs.length === 0) yield remote;
  if (refspecs.length === 0 && !hasOption(args, '--tags')) yield* impliedDestinations(remote, state);

  for (const [index, refspec] of refspecs.entries()) {
    if (refspecs[index - 1] === 'tag' || refspec.startsWith('^')) continue;
    const [source, destination] = splitRefspec(refspec);
    const names = branchesNamed(destination ?? source, state);
    yield* names;
    if (destination !== undefined || hasOption(args, '-d --delete')) continue;
    for (const name of names) yield* mappedDestinations(name.replace('refs/heads/', ''), remote ?? '', state);
  }
}

function splitRefspec(refspec: string): [string, string | undefined] {
  const [source, destination] = splitAt(refspec.replace(/^\+/, ''), ':');
  // A lone colon pushes every branch that both sides have.
  return [source, destination === '' ? source || '*' : destination];
}

function branchesNamed(ref: string, state: GitState): string[] {
  return /^((refs\/heads\/)?HEAD|@)$/.test(ref) ? state.branches() : [ref];
}

function* impliedDestinations(named: string | undefined, state: GitState): Generator<string> {
  const last = (key: string): string | undefined => state.config(key).at(-1);
  for (const branch of state.branches()) {
    yield branch;
    const preferred = named ?? last(`branch.${branch}.pushRemote`) ?? last('remote.pushDefault');
    const remote = preferred ?? last(`branch.${branch}.remote`) ?? 'origin';
    if (/^(true|yes|on|1)$/i.test(last(`remote.${remote}.mirror`) ?? '')) yield '*';

    const configured = state.config(`remote.${remote}.push`).map(splitRefspec);
    for (const [source, destination] of configured) yield* branchesNamed(destination ?? source, state);
    if (configured.length > 0) continue;
    if (last('push.default') === 'matching') yield '*';
    yield* upstreamIfPushedTo(branch, state);
  }
}

/** Configuration can send `git push origin topic` to a branch of another name. */
function* mappedDestinations(branch: string, remote: string, state: GitState): Generator<string> {
  for (const [source, destination] of state.config(`remote.${remote}.push`).map(splitRefspec)) {
    if (destination && source.replace('refs/heads/', '') === branch) yield destination;
  }
  yield* upstreamIfPushedTo(branch, state);
}

function upstreamIfPushedTo(branch: string, state: GitState): string[] {
  const mode = state.config('push.default').at(-1);
  return mode === 'upstream' || mode === 'tracking' ? state.config(`branch.${branch}.merge`).slice(-1) : [];
}
