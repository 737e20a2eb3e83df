import { type Arguments, hasOption, readArguments, splitAt, valuesOf } from './arguments.ts';
import { defaultBranchesOf } from './branches.ts';
import type { GuardFacts, RepositoryFacts } from './facts.ts';
import { resolvePath } from './paths.ts';
import { type Invocation, type Location, moveTo, surelyPrecedes, UNKNOWN } from './shell/invocation.ts';

/** A call of git, with its global options taken off. */
export interface GitCall {
  invocation: Invocation;
  location: Location;
  command: string;
  args: string[];
  /** From `-c`, as `key=value`. */
  settings: string[];
}

/** A repository as a call would find it, once the calls before it in the line have run. */
export interface GitState {
  repository: RepositoryFacts | null;
  /** Each branch that may be checked out by then. */
  branches(): string[];
  config(key: string): string[];
}

const CREATE = '-b -B -c -C --create --force-create --orphan';

export function readGitCall(invocation: Invocation): GitCall {
  const valued = '-C -c --git-dir --work-tree --namespace --config-env';
  const globals = readArguments(invocation.args, valued, 'leading');
  const gitDir = valuesOf(globals, '--git-dir').at(-1) ?? invocation.variables.get('GIT_DIR') ?? '.';
  const location = [...valuesOf(globals, '-C'), gitDir].reduce(moveTo, invocation.location);
  const [command = '', ...args] = globals.operands;
  return { invocation, location, command, args, settings: valuesOf(globals, '-c') };
}

export function stateAt(call: GitCall, earlier: GitCall[], facts: GuardFacts): GitState {
  const repository = facts.repositoryAt(call.location.folder);
  const here = earlier.filter(({ location }) => facts.repositoryAt(location.folder)?.id === repository?.id);

  function branches(): string[] {
    const isThere = !call.location.isLost && facts.exists(call.location.folder);
    let current = [(isThere ? repository?.currentBranch() : null) ?? UNKNOWN];
    let previous: string[] | null = null;
    for (const step of here) {
      const target = switchTarget(step, repository, facts);
      if (target === null) continue;
      const next: string[] =
        target === '-' ? (previous ?? [repository?.previousBranch() ?? UNKNOWN]) : [target];
      previous = current;
      current = surelyPrecedes(step.invocation, call.invocation) ? next : [...current, ...next];
    }
    return current;
  }

  function config(key: string): string[] {
    const inLine = [...here.flatMap(settingsMadeBy), ...call.settings]
      .map((setting) => splitAt(setting, '='))
      .filter(([name]) => name.toLowerCase() === key.toLowerCase())
      .map(([, value = 'true']) => value);
    return [...(repository?.config(key) ?? []), ...inLine];
  }

  return { repository, branches, config };
}

/** The branch that a call leaves checked out: `HEAD` for none, `-` for the previous one, null for no change. */
function switchTarget(call: GitCall, repository: RepositoryFacts | null, facts: GuardFacts): string | null {
  const args = readArguments(call.args, `${CREATE} --onto -x --exec -s -X`);
  const [first, second] = args.operands;
  if (call.command === 'rebase') return second ?? null;
  if (call.command === 'branch') return hasOption(args, '-m -M --move') && !second ? (first ?? null) : null;
  if (call.command === 'symbolic-ref' && first === 'HEAD') return second?.replace('refs/heads/', '') ?? null;
  if (call.command !== 'checkout' && call.command !== 'switch') return null;

  const created = valuesOf(args, CREATE).at(-1);
  if (created !== undefined) return created;
  if (hasOption(args, '-d --detach')) return 'HEAD';
  if (first === undefined || first === 'HEAD' || first === '@') return null;
  if (call.command === 'checkout' && restoresFiles(call, args, repository, facts)) return null;
  if (first === '@{-1}') return '-';
  return hasOption(args, '-t --track') ? withoutRemote(first) : first;
}

function restoresFiles(
  call: GitCall,
  args: Arguments,
  repository: RepositoryFacts | null,
  facts: GuardFacts,
): boolean {
  const [first = '', ...paths] = args.operands;
  if (paths.length > 0 || call.args.slice(0, -1).includes('--') || hasOption(args, '-p --patch')) return true;
  if (defaultBranchesOf(repository).includes(first)) return false;
  return first.includes('*') || facts.exists(resolvePath(call.location.folder, first));
}

function settingsMadeBy({ command, args: words }: GitCall): string[] {
  const args = readArguments(words, `${CREATE} -u --set-upstream-to`);
  if (command === 'config') {
    const [key, value] = args.operands.slice(args.operands[0] === 'set' ? 1 : 0);
    return value === undefined ? [] : [`${key}=${value}`];
  }
  const [created] = valuesOf(args, CREATE);
  const [start] = args.operands;
  const isSwitch = command === 'checkout' || command === 'switch';
  if (!isSwitch || !created || !start?.includes('/') || hasOption(args, '--no-track')) return [];
  return [`branch.${created}.merge=${withoutRemote(start)}`];
}

function withoutRemote(name: string): string {
  return splitAt(name, '/')[1] ?? name;
}
