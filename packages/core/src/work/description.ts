// Keeping a pull request's description true, while every line that a person wrote there stays.

import type { Pull } from '../model/snapshot.ts';
import { hashText, readMarker, withMarker } from '../rules/protocol/marker.ts';

export const CRITERIA_HEADING = '## Acceptance criteria and evidence';

/** What the executor would change. The summary and the table are ready to be posted. */
export interface Revision {
  title: string | null;
  summary: string | null;
  table: string | null;
}

function stampOf(line: string): string {
  return hashText(line).slice(0, 6);
}

/** For the marker: what tells our own title and lines from a person's later on. */
export function authorship(title: string, text: string): { title: string; lines: string } {
  return {
    title: stampOf(title),
    lines: text
      .split('\n')
      .filter((line) => line.trim())
      .map(stampOf)
      .join(' '),
  };
}

/** What to change on the pull request. A person's own pull request is left as it is. */
export function revise(
  pull: Pick<Pull, 'title' | 'body'>,
  revision: Revision,
): { title?: string; body?: string } | null {
  const { marker, text = '', isIntact } = readMarker(pull.body) ?? {};
  if (marker?.kind !== 'pull') return null;
  // A description from before these stamps is all ours if nobody has edited it.
  const stamps = typeof marker.lines === 'string' ? marker.lines : isIntact ? authorship('', text).lines : '';
  const ours = new Set(stamps.split(' '));
  const isOurs = (line: string): boolean => ours.has(stampOf(line));

  const lines = text.split('\n');
  const heading = lines.findLastIndex((line) => line.trim() === CRITERIA_HEADING);
  let summary = lines.slice(0, heading === -1 ? 0 : heading);
  let rest = lines.slice(summary.length);
  if (revision.summary !== null) summary = [...withSummary(summary, revision.summary, isOurs), ''];
  if (revision.table !== null && heading !== -1) rest = withTable(rest, revision.table, isOurs);
  const revised = [...summary, ...rest].join('\n');

  const isTitleOurs = typeof marker.title !== 'string' || marker.title === stampOf(pull.title);
  const title = isTitleOurs && revision.title !== pull.title ? revision.title : null;
  if (title === null && revised === text) return null;
  const written = [...lines.filter(isOurs), revision.summary, revision.table].join('\n').split('\n');
  const kept = new Set(revised.split('\n'));
  const own = authorship(title ?? '', written.filter((line) => kept.has(line)).join('\n'));
  const body = withMarker(revised, {
    ...marker,
    lines: own.lines,
    title: title === null ? marker.title : own.title,
  });
  return title === null ? { body } : { title, body };
}

function withSummary(old: string[], summary: string, isOurs: (line: string) => boolean): string[] {
  const unticked = (line: string): string => line.replace(/\[x\]/i, '[ ]').trim();
  const theirs = old.filter((line) => !isOurs(line));
  // A box that a person has ticked keeps its place and its tick.
  const fresh = summary
    .split('\n')
    .map((line) => (line.trim() && theirs.find((own) => unticked(own) === unticked(line))) || line);
  const others = theirs
    .filter((line) => line.trim() === '' || !fresh.includes(line))
    .join('\n')
    .trim();
  return others ? [...fresh, '', others] : fresh;
}

function withTable(old: string[], table: string, isOurs: (line: string) => boolean): string[] {
  const isOurRow = (line: string): boolean => line.startsWith('|') && isOurs(line);
  const first = old.findIndex(isOurRow);
  const kept = old.filter((line) => !isOurRow(line));
  return first === -1 ? kept.toSpliced(1, 0, '', table) : kept.toSpliced(first, 0, table);
}
