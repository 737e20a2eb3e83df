import { hasOption, readArguments, valuesOf } from '../arguments.ts';
import { programName } from '../paths.ts';
import { type Invocation, isKnown, UNKNOWN } from './invocation.ts';
import { writtenTo } from './outputs.ts';

/** What a wrapper runs: another command, or text for a shell. */
export type Inner = { words: string[]; folder?: string } | { script: string; parameters?: string[] };

interface Wrapper {
  /** Options that take a value. */
  valued?: string;
  /** Operands before the command, such as the duration of `timeout`. */
  skip?: number;
  /** Options whose value is shell text. */
  script?: string;
  /** Options whose value is the command's folder. */
  folder?: string;
  /** Options with which nothing runs. */
  inert?: string;
  /** The operands are joined and given to a shell. */
  joins?: boolean;
}

const NPX: Wrapper = { valued: '-p --package', script: '-c --call' };
const WRAPPERS: Record<string, Wrapper> = {
  builtin: {},
  bunx: NPX,
  busybox: {},
  caffeinate: { valued: '-t -w' },
  chronic: {},
  command: { inert: '-v -V' },
  doas: { valued: '-u' },
  env: { valued: '-u --unset', script: '-S --split-string', folder: '-C --chdir' },
  exec: { valued: '-a' },
  flock: { valued: '-w -E --timeout', skip: 1, script: '-c --command' },
  gtimeout: { valued: '-k -s --kill-after --signal', skip: 1 },
  ionice: { valued: '-c -n' },
  nice: { valued: '-n --adjustment' },
  noglob: {},
  nohup: {},
  npx: NPX,
  pnpx: NPX,
  script: { skip: 1, script: '-c --command' },
  setsid: {},
  ssh: { valued: '-b -c -D -E -F -i -J -l -L -o -p -R -S', skip: 1, joins: true },
  stdbuf: { valued: '-i -o -e' },
  strace: { valued: '-e -o -s' },
  su: { valued: '-s', skip: 1, script: '-c --command' },
  sudo: { valued: '-u -g -p -C -h --user --group', folder: '-D --chdir' },
  time: { valued: '-f -o' },
  timeout: { valued: '-k -s --kill-after --signal', skip: 1 },
  unbuffer: {},
  watch: { valued: '-n --interval', joins: true },
  'bundle exec': {},
  'direnv exec': { skip: 1 },
  'mise exec': {},
  'npm exec': NPX,
  'op run': {},
  'pnpm dlx': NPX,
  'pnpm exec': {},
  'poetry run': {},
  'uv run': { valued: '--with --python -p' },
  'yarn dlx': NPX,
  'yarn exec': {},
};
const SHELLS = ['sh', 'bash', 'zsh', 'dash', 'ksh', 'ash', 'fish'];
const LAUNCHERS = ['node', 'pnpm', 'yarn', 'bun'];

/** Empty when the command runs no other. */
export function innerCommands(invocation: Invocation): Inner[] {
  const { program, args } = invocation;
  if (SHELLS.includes(program)) return shellInput(invocation);
  if (program === 'xargs' || program === 'parallel') return xargsCommands(invocation);
  if (program === 'find') return findCommands(args);
  if (program === 'git') return gitCommands(args);
  if (Object.hasOwn(WRAPPERS, program)) return unwrap(args, WRAPPERS[program] ?? {});
  const subcommand = WRAPPERS[`${program} ${args[0]}`];
  if (subcommand) return unwrap(args.slice(1), subcommand);
  if (LAUNCHERS.includes(program) && programName(args[0] ?? '') === 'agent-loop') return [{ words: args }];
  return [];
}

function unwrap(words: string[], wrapper: Wrapper): Inner[] {
  const { script = '', folder = '', inert = '', skip = 0 } = wrapper;
  const valued = `${wrapper.valued} ${script} ${folder}`;
  const before = readArguments(words, valued, 'leading');
  const after = readArguments(before.operands.slice(skip), valued, 'leading');
  const args = { options: [...before.options, ...after.options], operands: after.operands };
  if (hasOption(args, inert)) return [];

  const scripts = valuesOf(args, script);
  if (scripts.length > 0 || wrapper.joins) return [{ script: [...scripts, ...args.operands].join(' ') }];
  const command = args.operands[0] === '-' ? args.operands.slice(1) : args.operands;
  return [{ words: command, folder: valuesOf(args, folder).at(-1) }];
}

function shellInput(invocation: Invocation): Inner[] {
  const words = invocation.args.map((word) => word.replace(/^\+(?=[a-zA-Z]+$)/, '-'));
  const args = readArguments(words, '-o -O --rcfile --init-file', 'leading');
  const [first, ...rest] = args.operands;
  if (hasOption(args, '-n --version --help')) return [];
  if (hasOption(args, '-c')) return [{ script: first ?? '', parameters: rest.slice(1) }];
  if (first === undefined || hasOption(args, '-s')) {
    return [{ script: invocation.stdin, parameters: args.operands }];
  }
  const script = writtenTo(first, invocation);
  return script === undefined ? [] : [{ script, parameters: rest }];
}

function xargsCommands({ args: words, stdin }: Invocation): Inner[] {
  const args = readArguments(words, '-a -d -E -I -j -L -n -P -s --max-args --max-procs', 'leading');
  const input = isKnown(stdin) && stdin !== '' && !hasOption(args, '-a') ? stdin.trim() : UNKNOWN;
  const placeholder = valuesOf(args, '-I').at(-1) ?? (hasOption(args, '-i --replace') ? '{}' : null);
  if (args.operands.length === 0) return [];
  if (placeholder === null) return [{ words: [...args.operands, ...input.split(/\s+/)] }];
  return input
    .split('\n')
    .map((line) => ({ words: args.operands.map((word) => word.split(placeholder).join(line)) }));
}

function findCommands(args: string[]): Inner[] {
  const commands: string[][] = [];
  let command: string[] | null = null;
  for (const word of args) {
    if (command && (word === ';' || word === '+')) command = null;
    else if (command) command.push(word.replaceAll('{}', UNKNOWN));
    else if (/^-(exec|ok)(dir)?$/.test(word)) {
      command = [];
      commands.push(command);
    }
  }
  return commands.map((words) => ({ words }));
}

function gitCommands(words: string[]): Inner[] {
  const [command, ...rest] = readArguments(words, '-C -c', 'leading').operands;
  if (command === 'rebase') {
    return valuesOf(readArguments(rest, '-x --exec'), '-x --exec').map((script) => ({ script }));
  }
  if (command === 'bisect' && rest[0] === 'run') return [{ words: rest.slice(1) }];
  if (command === 'submodule' && rest.includes('foreach')) {
    return unwrap(rest.slice(rest.indexOf('foreach') + 1), { joins: true });
  }
  return [];
}
