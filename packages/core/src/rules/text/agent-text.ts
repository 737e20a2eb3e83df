import { oneLine, withoutInvisible } from './characters.ts';
import { codeSpanFinder } from './code-spans.ts';
import { languageOf, splitAtFences } from './fences.ts';
import { withoutForgeries, withoutProseForgeries } from './forgeries.ts';

/**
 * An agent's text, made safe for a post or a commit message. It may be placed anywhere in a line: a code
 * block at either end brings its own line break.
 */
export function agentText(text: string): string {
  const parts = splitAtFences(withoutForgeries(withoutInvisible(text).trim()));
  // Fences move to the margin, where they mean the same whatever list the text is placed in.
  const safe = parts.flatMap(({ fence, lines }) =>
    fence === null
      ? lines.map(safeLine)
      : [fence.marks + languageOf(fence), ...lines.map((line) => dedent(line, fence.indent)), fence.marks],
  );
  return [...(parts[0]?.fence ? [''] : []), ...safe, ...(parts.at(-1)?.fence ? [''] : [])].join('\n');
}

/** As `agentText`, on one line. */
export function agentSentence(text: string): string {
  return safeLine(withoutForgeries(oneLine(withoutInvisible(text))));
}

/** As `agentText`, on one line and safe in a table cell. */
export function agentLine(text: string): string {
  return agentSentence(text).replace(/\\+\|?|\|/g, (run) => {
    const isBarePipe = run.endsWith('|') && run.length % 2 === 1;
    return isBarePipe ? `${run.slice(0, -1)}\\|` : run;
  });
}

function dedent(line: string, width: number): string {
  return line.slice(Math.min(width, line.search(/[^ \t]|$/)));
}

/** Code spans that close on their line stay; a backtick left over could pair with one of ours. */
function safeLine(line: string): string {
  const codeEnd = codeSpanFinder(line);
  const openers = /\\[\\`]|`+/g;
  let safe = '';
  let done = 0;
  for (let opener = openers.exec(line); opener; opener = openers.exec(line)) {
    if (opener[0].startsWith('\\')) continue;
    const end = codeEnd(openers.lastIndex, opener[0].length);
    safe += safeProse(line.slice(done, opener.index));
    safe += end === null ? '\\`'.repeat(opener[0].length) : line.slice(opener.index, end);
    done = end ?? openers.lastIndex;
    openers.lastIndex = done;
  }
  safe += safeProse(line.slice(done));
  return safe.endsWith('\\') ? `${safe} ` : safe;
}

function safeProse(prose: string): string {
  return withoutProseForgeries(prose)
    .replace(/&(?!(?:lt|gt|amp|quot);)(?=#?\w{1,32};)/g, '&amp;')
    .replace(/<(?=[a-z/!?])(?!https?:\/\/[^\s<>]*>)/gi, '&lt;')
    .replace(/~{3,}/g, (run) => '\\~'.repeat(run.length))
    .replace(/^([ \t>*+-]*)\[(?=[^[\]]*\]:)/, '$1\\[');
}
