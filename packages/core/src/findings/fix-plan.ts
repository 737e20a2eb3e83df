import type { Finding } from './finding.ts';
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

/** Paths as git names them, however the agent spelt them. */
export function reportedFiles(files: readonly string[], workdir: string): string[] {
  const paths = files.map((file) => {
    const relative = file.startsWith(`${workdir}/`) ? file.slice(workdir.length) : file;
    return relative
      .split('/')
      .filter((part) => part !== '' && part !== '.')
      .join('/');
  });
  return [...new Set(paths)];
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
  const named = new Set([...findings.map(({ path }) => path), ...fixes.flatMap((fix) => fix.files)]);
  const unnamed = files.filter((file) => !named.has(file));
  return new Map(
    findings.map(({ id, path }) => {
      const declared = fixes.filter((fix) => fix.id === id).flatMap((fix) => fix.files);
      const own = files.filter((file) => file === path || declared.includes(file));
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
