// A gate proves nothing about a change that rewrites what the gate runs.
import type { Config } from '../config/config.ts';
import { readLine } from '../guard/shell/read-line.ts';
import { TEST_FILE } from './flag-patterns.ts';

export type Gates = Pick<Config, 'preGate' | 'qualityGates' | 'gate'>;

interface ChangedLines {
  /** Null for a new file. */
  before: string | null;
  added: string[];
  removed: string[];
}

const INTERPRETER =
  /^(?:(?:ba|z|da|k)?sh|source|\.|node|tsx|ts-node|bun|deno|python[\d.]*|ruby|perl|php|pwsh)$/;
const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun)$/;
const TASK_FILES = new Map([
  ['make', /^(?:GNU)?makefile$|\.mk$/i],
  ['just', /^\.?justfile$/i],
  ['task', /^taskfile\.ya?ml$/i],
  ['rake', /^Rakefile$/],
  ['tox', /^tox\.ini$/],
  ['nox', /^noxfile\.py$/],
]);
/** A gate such as `npm test` reaches these through a file that the diff does not show. */
const USUAL_SCRIPT =
  /^(?:(?:scripts?|bin|tools|ci)\/|(?=[^/]*\.(?:ba)?sh$))(?:run[-_]?)?(?:tests?|checks?|lint|verify|ci|gates?)(?:[-_][\w-]+)?(?:\.\w+)?$/;
const EARLY_EXIT = /\b(?:exit|_exit)[ (]+0?\)?;?$/;

/** Gives the test of whether a change is to a script that one of the gates runs. */
export function gateScriptTest({ preGate, qualityGates, gate }: Gates): (file: ChangedLines) => boolean {
  const started = [preGate, qualityGates, gate].flatMap((command) =>
    command === null ? [] : readLine(command, { folder: '/', isLost: false }, '/').invocations,
  );
  return ({ before: path, added, removed }) => {
    if (path === null || started.length === 0) return false;
    const name = path.slice(path.lastIndexOf('/') + 1);
    const isNamedBy = (word: string): boolean => `/${path}`.endsWith(`/${word.replace(/^(?:\.\.?\/)+/, '')}`);
    const isRun = started.some(({ program, args }) => {
      if (name === 'package.json' && PACKAGE_MANAGER.test(program))
        return changesScript(args, added, removed);
      const isInput = INTERPRETER.test(program) && !args.includes('--test') && args.some(isNamedBy);
      return program === name || isInput || TASK_FILES.get(program)?.test(name);
    });
    // Where the script is the project's test file, most honest changes add to it.
    const onlyAddsTests =
      TEST_FILE.test(path) && removed.length === 0 && !added.some((line) => EARLY_EXIT.test(line));
    return (isRun || USUAL_SCRIPT.test(path)) && !onlyAddsTests;
  };
}

/** The script that is named, and those that run before and after it. */
function changesScript(args: string[], added: string[], removed: string[]): boolean {
  const keys = args.flatMap((name) => [`"${name}":`, `"pre${name}":`, `"post${name}":`]);
  const scripts = (lines: string[]): string =>
    lines
      .filter((line) => keys.some((key) => line.startsWith(key)))
      .map((line) => line.replace(/,$/, ''))
      .join('\n');
  return scripts(added) !== scripts(removed);
}
