import type { Section } from '../model/brief.ts';
import { FORGES } from '../model/products.ts';
import type { Forge } from '../ports/forge.ts';
import { clip } from '../rules/text/excerpts.ts';
import { splitAtFences } from '../rules/text/fences.ts';
import { visibleText } from '../rules/text/visible-text.ts';

const MAX_TEMPLATE_LENGTH = 6000;
const TEMPLATE_FOLDERS = [...FORGES.map(({ folder }) => folder), 'docs'];
const TEMPLATE_IN_FOLDER = /^[^/]+\/pull_request_template(?:\.md|\.txt)?$/i;
const TEMPLATES_AT_TOP = ['PULL_REQUEST_TEMPLATE.md', 'pull_request_template.md'];
const FRONT_MATTER = /^\ufeff?---\r?\n[\s\S]*?\n---\r?\n/;
const HEADING = /^ {0,3}(?:#{1,6}\s+(\S.*)|\*\*([^*]+)\*\*:?\s*)$/;
const ASKS_FOR_SUMMARY = /descri|summary|what|why|change|overview|motivation|purpose/;
/** A line for the author to complete. Code writes the real one. */
const CLOSING_BLANK = /^[\s>*-]*(?:close|fixe|resolve)s:? *#.{0,30}$/i;

/** The project's pull request template on the default branch; null when it has none. */
export async function readPullTemplate(forge: Pick<Forge, 'file' | 'filesUnder'>): Promise<string | null> {
  const listed = await Promise.all(TEMPLATE_FOLDERS.map((folder) => forge.filesUnder(folder)));
  for (const path of [
    ...listed.flat().filter((file) => TEMPLATE_IN_FOLDER.test(file)),
    ...TEMPLATES_AT_TOP,
  ]) {
    const text = await forge.file(path);
    if (text !== null) return clip(text.replace(FRONT_MATTER, '').trim(), MAX_TEMPLATE_LENGTH) || null;
  }
  return null;
}

/** With its comments, since those say how to fill it in. */
export function templateSections(template: string | null): Section[] {
  return template === null ? [] : [{ title: "The project's pull request template", text: template }];
}

/**
 * The summary in the template's form: a part that the executor did not fill in stays as the template has it.
 * The result is still an agent's text.
 */
export function inTemplate(summary: string, template: string | null): string {
  const asked = partsOf(visibleText(template ?? ''), (line) => !CLOSING_BLANK.test(line));
  const written = partsOf(summary);
  const isWritten = (part: TemplatePart): boolean =>
    part.heading === null
      ? part.lines.some((line) => lettersOf(line) !== '' && lettersOf(summary).includes(lettersOf(line)))
      : written.some(({ heading }) => heading === part.heading);
  const missing = asked.filter((part) => !isWritten(part));
  const home = missing.length < asked.length ? undefined : asked.find(asksForSummary);
  if (home) {
    const filled = { ...home, lines: [...home.lines.slice(0, 1), summary, ...home.lines.filter(isBox)] };
    return textOf(asked.map((part) => (part === home ? filled : part)));
  }
  const hasHeadings = written.some(({ heading }) => heading !== null);
  const opening = hasHeadings && missing.length < asked.length ? summary : `## What and why\n${summary}`;
  return textOf([{ heading: null, lines: [opening] }, ...missing]);
}

/** A heading with the lines under it. */
interface TemplatePart {
  /** Its letters only. Null for what comes before the first heading. */
  heading: string | null;
  lines: string[];
}

function partsOf(markdown: string, keeps: (line: string) => boolean = () => true): TemplatePart[] {
  const parts: TemplatePart[] = [{ heading: null, lines: [] }];
  for (const { fence, lines } of splitAtFences(markdown)) {
    if (fence) parts.at(-1)?.lines.push(fence.marks + fence.info, ...lines, fence.marks);
    for (const line of fence ? [] : lines.filter(keeps)) {
      const [, marked, bold] = HEADING.exec(line) ?? [];
      const heading = marked ?? bold;
      if (heading !== undefined) parts.push({ heading: lettersOf(heading), lines: [] });
      parts.at(-1)?.lines.push(line);
    }
  }
  return parts.filter(({ lines }) => lines.join('').trim() !== '');
}

function asksForSummary({ heading }: TemplatePart): boolean {
  return heading !== null && ASKS_FOR_SUMMARY.test(heading) && !/type|kind|list|log|break/.test(heading);
}

function isBox(line: string): boolean {
  return /^\s*[-*+] \[[ x]\]/i.test(line);
}

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/\[x\]|\P{L}/gu, '');
}

function textOf(parts: TemplatePart[]): string {
  return parts.map(({ lines }) => lines.join('\n').trim()).join('\n\n');
}
