import { clip, oneLine, type RuleFile } from '@agent-loop/core/internal';
import { diffTexts } from '@agent-loop/runtime';
import type { Clone } from './clone.ts';
import type { OpenLoop } from './open-loop.ts';

/** It shares a command's output with a brief, which holds the new rules whole. */
const MAX_DIFF_CHARACTERS = 4000;

/** An open agent still has the old rules in its context, so it is shown what changed since it last had them. */
export async function reportChangedRules({ records, reporter, env }: Clone, loop: OpenLoop): Promise<void> {
  const after = await loop.rules?.();
  if (after === undefined) return;
  const before = await records.rules.read();
  const textOf = (files: RuleFile[], path: string): string =>
    files.find((file) => file.path === path)?.text ?? '';
  const paths = new Set([...after, ...(before ?? [])].map(({ path }) => path));
  const changed = [...paths].filter((path) => textOf(before ?? after, path) !== textOf(after, path));
  if (before !== null && changed.length === 0) return;

  const diffs: string[] = [];
  for (const path of changed)
    diffs.push(`==> ${oneLine(path)}`, await diffTexts(textOf(before ?? [], path), textOf(after, path), env));
  if (changed.length > 0) {
    const names = changed.map(oneLine).join(' ');
    const message = clip(`RULES_CHANGED: ${names}\n${diffs.join('\n')}`, MAX_DIFF_CHARACTERS);
    reporter.report({ level: 'signal', event: 'rules-changed', message });
  }
  await records.rules.write(after);
}
