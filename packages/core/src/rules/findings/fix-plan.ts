import type { Finding } from '../../model/finding.ts';
import type { Ruling, Rulings } from './triage.ts';

/** A change that silences a check instead of answering it. */
export interface Weakening {
  path: string;
  reason: string;
}

interface Fixes {
  findings: readonly Finding[];
  /** The changed files that the agent reported. */
  files: readonly string[];
  /** Which of them belong to which finding, where the agent said so. */
  fixes?: readonly { id: string; files: string[] }[];
  weakenings: readonly Weakening[];
}

export interface FixPlan {
  commit: string[];
  aside: string[];
  /** A deferral for each finding whose fix is set aside. */
  rulings: Rulings;
}

/** A file counts as reported in either of the result's lists, and stays so over a round's tries. */
export function reportedFixes(
  earlier: readonly string[],
  result: { files: string[]; fixes?: { id: string; files: string[]; note?: string }[] },
  workdir: string,
): { files: string[]; fixes: { id: string; files: string[]; note: string }[] } {
  const fixes = (result.fixes ?? []).map(({ id, files, note = '' }) => ({
    id,
    note,
    files: reportedFiles(files, workdir),
  }));
  return {
    files: reportedFiles([...earlier, ...result.files, ...fixes.flatMap(({ files }) => files)], workdir),
    fixes,
  };
}

/** Paths as git names them, however the agent spelt them. */
function reportedFiles(files: readonly string[], workdir: string): string[] {
  const paths = files.map((file) => {
    const relative = file.startsWith(`${workdir}/`) ? file.slice(workdir.length) : file;
    return relative
      .split('/')
      .filter((part) => part !== '' && part !== '.')
      .join('/');
  });
  return [...new Set(paths)];
}

/** Those of the files that were reported, by name or by folder, which is how `git status` shows new ones. */
export function namedBy(reported: readonly string[], files: readonly string[]): string[] {
  const named = new Set(reported);
  return files.filter((file) =>
    file.split('/').some((_, last, parts) => named.has(parts.slice(0, last + 1).join('/'))),
  );
}

/**
 * Splits a round's files into those to commit and those to set aside. A fix goes whole: with a file that
 * weakens a check go the findings that it belongs to, and with those their other files.
 */
export function planFix(round: Fixes): FixPlan {
  const owned = filesByFinding(round);
  const reasons = new Map(round.weakenings.map(({ path, reason }) => [path, `${reason} (${path})`]));
  const rulings = new Map<string, Ruling>();
  // A map's iterator also visits what is added on the way.
  for (const [path, reason] of reasons) {
    const owners = [...owned].filter(([, files]) => files.includes(path));
    for (const [id, files] of owners.length > 0 ? owners : owned) {
      if (rulings.has(id)) continue;
      rulings.set(id, { verdict: 'deferred', basis: null, evidence: `its fix was set aside: ${reason}` });
      for (const file of files) if (!reasons.has(file)) reasons.set(file, reason);
    }
  }
  const isAnyFixLeft = rulings.size < owned.size;
  const commit = round.files.filter((file) => isAnyFixLeft && !reasons.has(file));
  return { commit, aside: round.files.filter((file) => !commit.includes(file)), rulings };
}

/** Unless the agent says otherwise, a fix is in its finding's file, or else in the files that no finding names. */
export function filesByFinding({
  findings,
  files,
  fixes = [],
}: Omit<Fixes, 'weakenings'>): Map<string, string[]> {
  const named = new Set([
    ...findings.map(({ path }) => path),
    ...namedBy(
      fixes.flatMap((fix) => fix.files),
      files,
    ),
  ]);
  const unnamed = files.filter((file) => !named.has(file));
  return new Map(
    findings.map(({ id, path }) => {
      const declared = fixes.filter((fix) => fix.id === id).flatMap((fix) => fix.files);
      const own = namedBy([path, ...declared], files);
      return [id, own.length > 0 ? own : unnamed];
    }),
  );
}

const MAX_LISTED_FILES = 5;

export function listFiles(paths: readonly string[]): string {
  const more = paths.length - MAX_LISTED_FILES;
  return paths.slice(0, MAX_LISTED_FILES).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

export function describeLeftAlone(paths: readonly string[]): string {
  return `changed but not reported, so left alone: ${listFiles(paths)}`;
}
