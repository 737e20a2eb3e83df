import { resolvePath } from '../paths.ts';
import { type Invocation, isKnown, PIPE, UNKNOWN } from './invocation.ts';

const CURRENT_BRANCH =
  /^(branch --show-current|rev-parse --abbrev-ref (HEAD|@)|symbolic-ref (-q |--quiet |--short )*HEAD)$/;
/** Their `init` and `env` commands print settings for `eval`, and nothing that the guard looks for. */
const ENVIRONMENT_TOOLS = 'brew conda direnv fnm mise nodenv opam pyenv rbenv'.split(' ');
const ENVIRONMENT_COMMAND = /^(activate|env|export|hook|init|shellenv|shell\.\w+)$/;

/** What a command prints, for the few where the line itself says so. */
export function outputOf(invocation: Invocation): string {
  const { program, args, stdin, location } = invocation;
  switch (program) {
    case 'echo':
      return withNewlines(args.filter((word, index) => index > 0 || !/^-[neE]+$/.test(word)).join(' '));
    case 'printf':
      return formatted(args);
    case 'cat':
      return args.length === 0 ? stdin : args.map((path) => writtenTo(path, invocation) ?? UNKNOWN).join('');
    case 'tee':
      return stdin;
    case 'which':
      return args.at(-1) ?? UNKNOWN;
    case 'command':
      return args[0] === '-v' ? (args[1] ?? UNKNOWN) : UNKNOWN;
    case 'pwd':
      return location.isLost ? UNKNOWN : location.folder;
    case 'git':
      return gitOutput(invocation);
    case 'ssh-agent':
      return ':';
    default:
      return ENVIRONMENT_TOOLS.includes(program) && ENVIRONMENT_COMMAND.test(args[0] ?? '') ? ':' : UNKNOWN;
  }
}

/** What the line has put into a file, if it has written it. */
export function writtenTo(path: string, { location, written, stdin }: Invocation): string | undefined {
  if (path === '-' || path === '/dev/stdin') return stdin;
  if (path.startsWith(PIPE)) return path.slice(PIPE.length);
  if (!isKnown(path)) return undefined;
  return written.get(resolvePath(location.folder, path));
}

function gitOutput({ args, location }: Invocation): string {
  const command = args.join(' ');
  if (CURRENT_BRANCH.test(command) || command === 'rev-parse HEAD') return 'HEAD';
  // Any folder of a working tree gives the same facts as its top.
  return command === 'rev-parse --show-toplevel' && !location.isLost ? location.folder : UNKNOWN;
}

function formatted([format = '', ...values]: string[]): string {
  const text = withNewlines(format).replace(/%[sbd]/g, () => values.shift() ?? '');
  return [text, ...values].join('\n');
}

function withNewlines(text: string): string {
  return text.replaceAll('\\n', '\n');
}
