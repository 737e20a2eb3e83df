import { parsePatch } from 'diff';
import { oneLine } from '../text/characters.ts';
import { clip } from '../text/excerpts.ts';
import * as patterns from './flag-patterns.ts';
import { type Gates, gateScriptTest } from './gate-scripts.ts';

/** A change that can make a pull request look better than it is. */
export interface Flag {
  kind:
    | 'skips-test'
    | 'deletes-test'
    | 'adds-suppression'
    | 'changes-ci'
    | 'changes-gate'
    | 'changes-lint-config'
    | 'changes-agent-config'
    | 'changes-review-bot-config';
  path: string;
  /** One line. It can quote the diff, so it is outside text. */
  detail: string;
}

interface FileChange {
  /** Null for a file that did not exist before, or does not after. */
  before: string | null;
  after: string | null;
  path: string;
  /** Without their indent, and without lines that only moved within the file. */
  added: string[];
  removed: string[];
}

/** Longer lines are generated code. */
const MAX_LINE_LENGTH = 1000;

const SETTINGS_FILES: [Flag['kind'], RegExp][] = [
  ['changes-review-bot-config', patterns.REVIEW_BOT_CONFIG],
  ['changes-agent-config', patterns.AGENT_CONFIG],
  ['changes-ci', patterns.CI_CONFIG],
  ['changes-lint-config', patterns.LINT_CONFIG],
];

/** At most one flag of a kind for each file of a unified diff. */
export function flagChanges(diff: string, gates?: Gates): Flag[] {
  const files = diff
    .split(/^(?=diff --git )/m)
    .flatMap(readChanges)
    .filter(({ before, after }) => !patterns.NOT_OUR_CODE.test(before ?? after ?? ''));
  const addedTests = new Set(files.flatMap(({ after, added }) => (holdsTests(after) ? testsIn(added) : [])));
  const isGateScript = gates && gateScriptTest(gates);
  return files.flatMap((file) => {
    const settings = settingsFlags(file);
    if (settings.length === 0 && isGateScript?.(file)) {
      const detail = `${describeFile(file.before, file.after)}, which a gate runs`;
      settings.push({ kind: 'changes-gate', path: file.path, detail });
    }
    return [...settings, ...lineFlags(file), ...deletionFlags(file, addedTests)];
  });
}

export function describeKind(kind: Flag['kind']): string {
  return kind.replaceAll('-', ' ');
}

function readChanges(diff: string): FileChange[] {
  return parseLeniently(diff).flatMap(({ oldFileName, newFileName, isCreate, isDelete, lines }) => {
    const before = isCreate ? null : pathOf(oldFileName);
    const after = isDelete ? null : pathOf(newFileName);
    const path = after ?? before;
    const marked = (mark: string): string[] =>
      lines.filter((line) => line[0] === mark).map((line) => line.slice(1, MAX_LINE_LENGTH).trim());
    const [added, removed] = [marked('+'), marked('-')];
    return path
      ? [{ before, after, path, added: without(added, removed), removed: without(removed, added) }]
      : [];
  });
}

type Patch = ReturnType<typeof parsePatch>[number] & { lines: string[] };

/** A diff that was cut short has wrong line counts, but its header and its lines still tell. */
function parseLeniently(diff: string): Patch[] {
  try {
    return parsePatch(diff).map((patch) => ({ ...patch, lines: patch.hunks.flatMap(({ lines }) => lines) }));
  } catch {
    const [header = '', ...hunks] = diff.split(/^@@.*\n?/m);
    return parsePatch(header).map((patch) => ({ ...patch, lines: hunks.join('').split('\n') }));
  }
}

function pathOf(name: string | undefined): string | null {
  return name === undefined || name === '/dev/null' ? null : name.replace(/^[ab]\//, '');
}

/** `lines` less one occurrence for each of `others`. */
function without(lines: string[], others: string[]): string[] {
  const counts = new Map<string, number>();
  for (const line of others) counts.set(line, (counts.get(line) ?? 0) + 1);
  return lines.filter((line) => {
    const left = counts.get(line) ?? 0;
    counts.set(line, left - 1);
    return left <= 0;
  });
}

function settingsFlags({ before, after, path, added, removed }: FileChange): Flag[] {
  const kind = SETTINGS_FILES.find(([, file]) => file.test(before ?? '') || file.test(after ?? ''))?.[0];
  if (kind) return [{ kind, path, detail: describeFile(before, after) }];
  return patterns.CHECK_SETTINGS.filter(({ file }) => file.test(path)).flatMap(({ kind, line }) => {
    const withoutCommas = (lines: string[]): string[] => lines.map((text) => text.replace(/,$/, ''));
    const changed = without(withoutCommas(removed), withoutCommas(added)).filter((text) => line.test(text));
    return changed.length > 0 ? [{ kind, path, detail: `changes ${quote(changed)}` }] : [];
  });
}

function describeFile(before: string | null, after: string | null): string {
  if (before === null) return 'adds the file';
  if (after === null) return 'deletes the file';
  return before === after ? 'edits the file' : `moves the file from ${oneLine(before)}`;
}

function lineFlags({ path, added, removed }: FileChange): Flag[] {
  if (!patterns.CODE_FILE.test(path)) return [];
  function flag(kind: Flag['kind'], pattern: RegExp): Flag[] {
    const matches = (line: string): boolean => pattern.test(withoutStrings(line));
    const found = added.filter((line) => matches(line) && !(kind === 'skips-test' && isComment(line)));
    // Editing a line that already had one adds nothing.
    const isMore = found.length > removed.filter(matches).length;
    return isMore ? [{ kind, path, detail: `adds ${quote(found)}` }] : [];
  }
  const skip = path.endsWith('.rs') ? patterns.RUST_SKIP : patterns.SKIP;
  return [
    ...(holdsTests(path) ? flag('skips-test', skip) : []),
    ...flag('adds-suppression', patterns.SUPPRESSION),
  ];
}

/** A test that moved to another file, or was renamed where it stands, is not deleted. */
function deletionFlags(file: FileChange, addedTests: Set<string>): Flag[] {
  const { before, after } = file;
  if (before === null || !holdsTests(before)) return [];
  const flag = (detail: string): Flag[] => [{ kind: 'deletes-test', path: before, detail }];
  if (after !== null && (!holdsTests(after) || (hasTestName(before) && !hasTestName(after)))) {
    return flag(`moves the tests to ${oneLine(after)}, where they may not run`);
  }
  const removed = testsIn(file.removed);
  const gone = removed.filter((line) => !addedTests.has(line) || isAnnotation(line));
  if (after === null && removed.length === 0) return hasTestName(before) ? flag('deletes the file') : [];
  if (gone.length <= testsIn(file.added).length) return [];
  return flag(after === null ? 'deletes the file' : `removes ${quote(gone)}`);
}

function holdsTests(path: string | null): boolean {
  return (
    path !== null && patterns.CODE_FILE.test(path) && (patterns.TEST_FILE.test(path) || path.endsWith('.rs'))
  );
}

function hasTestName(path: string): boolean {
  return patterns.TEST_FILE.test(path.slice(path.lastIndexOf('/') + 1));
}

function testsIn(lines: string[]): string[] {
  return lines.filter((line) => patterns.TEST_CASE.test(line));
}

/** `@Test` looks the same on every test, so finding it in another file proves no move. */
function isAnnotation(line: string): boolean {
  return /^[@#[]\S*$/.test(line);
}

function isComment(line: string): boolean {
  return /^(?:\/\/|\/?\*|#(?!\[))/.test(line);
}

function withoutStrings(line: string): string {
  return line.replace(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`/g, '""');
}

function quote([first = '', ...others]: string[]): string {
  const more = others.length > 0 ? ` and ${others.length} more` : '';
  return `\`${clip(oneLine(first), 100).replaceAll('`', "'")}\`${more}`;
}
