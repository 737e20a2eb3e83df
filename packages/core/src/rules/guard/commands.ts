import { judgeRequest } from './api.ts';
import { ghRequests, httpRequests } from './api-clients.ts';
import { hasOption, readArguments, valuesOf } from './arguments.ts';
import { judgeDestination } from './branches.ts';
import type { GuardFacts } from './facts.ts';
import { aliasedLine, judgeGit, mayPushOrBeAlias } from './git.ts';
import { type GitCall, readGitCall, stateAt } from './git-state.ts';
import { judgePost, onlyTheOperator, operatorCommandIn } from './operator-commands.ts';
import { resolvePath } from './paths.ts';
import { firstRefusal, MERGE, type Refusal, unreadable } from './refusals.ts';
import { type Invocation, isKnown, type Location, UNKNOWN } from './shell/invocation.ts';
import { writtenTo } from './shell/outputs.ts';
import { readLine } from './shell/read-line.ts';

const MAX_ALIASES = 20;
const MAX_GIT_CALLS = 200;
const GH_VALUED = '-R --repo --hostname -b --body -F --body-file -t --subject -A --author-email';

/** One line being judged. */
interface JudgedLine {
  facts: GuardFacts;
  /** True when the line starts inside a clone with a role. Then no `cd` leaves the guard. */
  isGuarded: boolean;
  gitCalls: GitCall[];
  aliases: number;
}

export function judgeLine(line: string, folder: string, isGuarded: boolean, facts: GuardFacts): Refusal {
  return judgeText(line, { folder, isLost: false }, { facts, isGuarded, gitCalls: [], aliases: 0 });
}

function judgeText(line: string, location: Location, trial: JudgedLine): Refusal {
  const { invocations, problem } = readLine(line, location, trial.facts.home);
  const refusal = firstRefusal(invocations, (invocation) => judgeInvocation(invocation, trial));
  if (refusal !== null || problem === null) return refusal;
  if (!isGuardedAt(invocations.at(-1)?.location ?? location, trial)) return null;
  return unreadable(`this line (${problem})`, 'Correct it, or split it into simpler commands.');
}

function isGuardedAt({ folder }: Location, trial: JudgedLine): boolean {
  return trial.isGuarded || trial.facts.roleCloneOf(folder) !== null;
}

function judgeInvocation(invocation: Invocation, trial: JudgedLine): Refusal {
  const { program, args, location } = invocation;
  if (program === 'git') return judgeGitCall(readGitCall(invocation), trial);
  if (!isGuardedAt(location, trial)) return null;
  if (!isKnown(program)) return unreadable('which program this line runs', 'Write out its name.');
  if (/^agent-loop(@|$)/.test(program)) return judgeOwnCommand(args);
  if (program === 'gh') return judgeGh(invocation, trial);
  if (program === 'tea' || program === 'fj') return judgeGiteaTool(args);
  if (program === 'hub') return judgeGh(invocation, trial) ?? judgeGitCall(readGitCall(invocation), trial);
  const requests = httpRequests(program, args, (path) => fileText(path, invocation, trial.facts));
  return firstRefusal(requests, (request) => judgeRequest(request, branchJudge(location, trial)));
}

function judgeGitCall(call: GitCall, trial: JudgedLine): Refusal {
  const earlier = [...trial.gitCalls];
  trial.gitCalls.push(call);
  if (!mayPushOrBeAlias(call)) return null;
  if (!isGuardedAt(call.location, trial) && !isGuardedAt(call.invocation.location, trial)) return null;

  if (earlier.length > MAX_GIT_CALLS) {
    return unreadable(`a push after more than ${MAX_GIT_CALLS} git commands`, 'Push in a line of its own.');
  }
  const state = stateAt(call, earlier, trial.facts);
  const line = aliasedLine(call, state);
  if (line === null) return judgeGit(call, state);
  if (++trial.aliases > MAX_ALIASES) return unreadable('this git alias', 'Write out the command.');
  return judgeText(line, call.location, trial);
}

function judgeGh(invocation: Invocation, trial: JudgedLine): Refusal {
  const args = readArguments(invocation.args, GH_VALUED);
  const [group = '', action = '', ...rest] = args.operands;
  const judgeBranch = branchJudge(invocation.location, trial);
  if (!isKnown(group) || (group === 'pr' && !isKnown(action))) {
    return unreadable('which gh command this is', 'Write it out.');
  }
  if (group === 'api') {
    const words = invocation.args.toSpliced(invocation.args.indexOf('api'), 1);
    const requests = ghRequests(words, (path) => fileText(path, invocation, trial.facts));
    return firstRefusal(requests, (request) => judgeRequest(request, judgeBranch));
  }
  if (valuesOf(args, '-h --help').includes('')) return null;

  switch (`${group} ${action}`) {
    case 'pr merge':
      return valuesOf(args, '--disable-auto').includes('') ? null : MERGE;
    case 'issue comment':
    case 'pr comment':
    case 'pr review': {
      const files = valuesOf(args, '-F --body-file').map((path) => fileText(path, invocation, trial.facts));
      return firstRefusal([...valuesOf(args, '-b --body'), ...files], judgePost);
    }
    case 'pr checkout':
      trial.gitCalls.push(readGitCall({ ...invocation, args: ['switch', '--detach'] }));
      return null;
    case 'repo sync':
      return rest.length === 0 ? null : judgeBranch(valuesOf(args, '-b').at(-1) ?? '*');
    case 'alias set': {
      const expansion = rest[1] ?? '';
      const isShell = expansion.startsWith('!') || hasOption(args, '-s --shell');
      return judgeText(isShell ? expansion.replace(/^!/, '') : `gh ${expansion}`, invocation.location, trial);
    }
    default:
      return null;
  }
}

/** Gitea's `tea` and Forgejo's `fj`. */
function judgeGiteaTool(words: string[]): Refusal {
  const args = readArguments(words, '-r --repo -l --login -R --remote -H --host');
  const [group = '', action = ''] = args.operands;
  const isPull = /^(pr|pulls?)$/.test(group);
  if (!isKnown(group) || (isPull && !isKnown(action)))
    return unreadable('which command this is', 'Write it out.');
  const merges = isPull
    ? /^m(erge)?$/.test(action)
    : group === 'api' && words.some((word) => /pulls\/.+\/merge/.test(word));
  return merges && !hasOption(args, '-h --help') ? MERGE : null;
}

function judgeOwnCommand(words: string[]): Refusal {
  if (!isKnown(words[0] ?? '')) return unreadable('which agent-loop command this is', 'Write it out.');
  const operators = operatorCommandIn(words);
  if (operators !== null) return onlyTheOperator(operators);
  const args = readArguments(words, '--repo --agent --agent-command --fallback');
  const isReview = args.operands[0] === 'pr' && args.operands[1] === 'review';
  return isReview && hasOption(args, '--merge') && !hasOption(args, '-h --help') ? MERGE : null;
}

function branchJudge({ folder }: Location, { facts }: JudgedLine): (ref: string) => Refusal {
  return (ref) => judgeDestination(ref, facts.repositoryAt(folder));
}

function fileText(path: string, invocation: Invocation, facts: GuardFacts): string {
  const { folder, isLost } = invocation.location;
  const written = writtenTo(path, invocation);
  if (written !== undefined) return written;
  return (isKnown(path) && !isLost ? facts.readFile(resolvePath(folder, path)) : null) ?? UNKNOWN;
}
