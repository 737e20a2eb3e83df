import { oneLine } from '../text/characters.ts';

export interface RulesChange {
  before: string;
  after: string;
  files: string[];
}

/** The changed paths that an agent has to read again: `AGENTS.md`, then those of `rules`, each once. */
export function changedRules(changedPaths: readonly string[], rules: readonly string[]): string[] {
  const files = ['AGENTS.md', ...rules].flatMap((entry) => {
    const folder = entry.endsWith('/') ? entry : `${entry}/`;
    return changedPaths.filter((path) => path === entry || path.startsWith(folder));
  });
  return [...new Set(files)];
}

/** Empty when no rule file changed. */
export function rulesChangedLines({ before, after, files }: RulesChange): string[] {
  if (files.length === 0) return [];
  const names = files.map(oneLine);
  return [
    `RULES_CHANGED: ${names.join(' ')}`,
    `  git diff ${before.slice(0, 12)}..${after.slice(0, 12)} -- ${names.map(forShell).join(' ')}`,
  ];
}

export function restartLine(command: string, milestone: string | undefined): string {
  const flag = milestone === undefined ? '' : ` --milestone "${milestone.replace(/["\\]/g, '\\$&')}"`;
  return oneLine(`RESTART: exit this session, start a new one in this clone, then run: ${command}${flag}`);
}

function forShell(path: string): string {
  return /^[\w./@%+=:,-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}
