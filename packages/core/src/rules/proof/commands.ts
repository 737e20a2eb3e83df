// What a command is, as far as its text tells.
import { resolvePath } from '../guard/paths.ts';
import type { Invocation } from '../guard/shell/invocation.ts';
import { readLine } from '../guard/shell/read-line.ts';
import type { ChangedFile } from './change.ts';

const READER =
  /^(?:[ef]?grep|rg|ag|diff|cmp|test|\[\[?|cat|head|tail|wc|ls|stat|find|sed|awk|jq|yq|git (?:grep|diff|show|log|ls-files))$/;
const INERT = /^(?:cd|echo|printf|true|false|exit|set|env|timeout|sort|uniq|cut|tr|:)$/;
const INTERPRETER = /^(?:node|python[\d.]*)$/;
const READS_A_FILE = /\b(?:readFile(?:Sync)?|existsSync|open|read_text|exists)\(/;
const LOADED_MODULE = /\b(?:require\(|import\(|from |import )\s*['"]?(?:node:)?([\w./@-]+)/g;
const FILE_MODULE = /^(?:fs|path|assert|os|sys|re|pathlib|Path)\b/;

const FETCHES_ONLY =
  /^(?:(?:npm|pnpm|yarn|bun)(?: ci| install| i)?(?: --?[\w=-]+)*|go mod download|cargo fetch.*|bundle install.*|uv (?:sync|venv).*|poetry install.*|python[\d.]* -m venv .*|(?:uv |python[\d.]* -m )?pip3? install(?: -[er] \S+| --?[\w-]+)+|cd .*)$/;

function invocationsOf(command: string): Invocation[] | null {
  const { invocations, problem } = readLine(command, { folder: '/', isLost: false }, '/');
  return problem === null ? invocations : null;
}

/** What a wrapper starts is listed after it, and is judged for itself. */
function isInert({ program, args }: Invocation): boolean {
  return INERT.test(program) || (/^(?:ba|da|z)?sh$/.test(program) && /^-\w*c$/.test(args[0] ?? ''));
}

function isReader({ program, args }: Invocation): boolean {
  if (!INTERPRETER.test(program)) {
    return READER.test(program === 'git' ? `git ${args[0]}` : program) && !args.includes('-exec');
  }
  const script = args[args.findIndex((arg) => /^(?:-[epc]|--eval)$/.test(arg)) + 1] ?? '';
  const modules = [...script.matchAll(LOADED_MODULE)].map(([, module = '']) => module);
  const runsCode = /\b(?:eval|exec|Function|system)\(/.test(script);
  return READS_A_FILE.test(script) && !runsCode && modules.every((module) => FILE_MODULE.test(module));
}

function reads({ program, args, location }: Invocation, path: string): boolean {
  if (INTERPRETER.test(program)) return args.some((arg) => arg.includes(path));
  const operands = args.filter((arg) => !arg.startsWith('-')).slice(program === 'git' ? 1 : 0);
  const searchesHere = /^(?:git|rg|ag)$/.test(program) || args.some((arg) => /^-\w*r/i.test(arg));
  const places = searchesHere && operands.length <= 1 ? [...operands, '.'] : operands;
  return places.some((place) => {
    const [folder = '', ...rest] = resolvePath(location.folder, place).split('*');
    if (rest.length > 0) return `/${path}`.startsWith(folder) && path.endsWith(rest.at(-1) ?? '');
    return folder === '/' || `/${path}/`.startsWith(`${folder}/`);
  });
}

/** The changed files that a command reads as text. Empty when it does anything besides reading. */
export function filesOnlyRead(command: string, files: readonly ChangedFile[]): ChangedFile[] {
  const acting = invocationsOf(command)?.filter((each) => !isInert(each)) ?? [];
  if (!acting.every(isReader)) return [];
  const isRedirected = (path: string): boolean => command.replace(/<\s*/g, '<').includes(`<${path}`);
  return files.filter(({ path, before }) =>
    [path, before?.path ?? path].some((name) =>
      acting.some((each) => reads(each, name) || isRedirected(name)),
    ),
  );
}

/** Whether an install only fetches dependencies or links the tree, so that it serves for other sources too. */
export function onlyFetches(install: string): boolean {
  const lines = invocationsOf(install)?.map(({ program, args }) => [program, ...args].join(' '));
  return lines?.every((line) => FETCHES_ONLY.test(line)) ?? false;
}

/** One command that passes when all of these do. Null for none. */
export function allOf(commands: readonly (string | null)[]): string | null {
  const given = [...new Set(commands.filter((command) => command !== null))];
  if (given.length <= 1) return given[0] ?? null;
  const grouped = (command: string): string => {
    if (command.includes('#')) return `(${command}\n)`;
    return /^[\w ./:=@-]+$/.test(command) && !/^(?:cd|exit|exec)\b/.test(command)
      ? command
      : `( ${command} )`;
  };
  return given.map(grouped).join(' && ');
}
