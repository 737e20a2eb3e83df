import * as z from 'zod';
import {
  type BotFormat,
  type Place,
  type Remark,
  type Statement,
  severityOf,
  UNKNOWN_FORMAT,
} from '../format.ts';
import { gistOf, type Line, linesOf, splitAt, wordsOf } from '../markdown.ts';

const BADGE = /(?:<sub>)*!\[([^[\]]*?)(?: Badge)?\]\([^()]*\)(?:<\/sub>)*\s*/g;
const TITLE = /^\*\*(?:<sub>)*!\[/;
const PERMALINK = /^https?:\/\/\S+\/blob\/[0-9a-f]{7,40}\/([^\s#?]+)\S*#L(\d+)(?:-L(\d+))?$/;
const ROW =
  /^\|[^|]*\*\*(Code|Security) Review\*\*[^|]*\|[^|*]*\*\*([^|*]+)\*\*[^|]*\| *`([0-9a-f]{7,40})`/gm;

const stateSchema = z.object({
  code_review: z.object({
    commit_sha: z.string().min(7),
    status: z.literal('completed'),
    has_unresolved_findings: z.boolean(),
  }),
});

export const codex: BotFormat = {
  name: 'Codex',
  logins: ['chatgpt-codex-connector[bot]'],
  trigger: '@codex review',
  triggers: /(?<![\w/])@codex\s+review\b/i,
  ownsCheck: ({ app }) => app === 'chatgpt-codex-connector',
  readThread: (body) => remarkOf(linesOf(body.trim())),
  readPost(body, isReview) {
    const words = wordsOf(body);
    if (words.startsWith('<!-- codex-pull-request-review-summary -->')) return readTable(words);
    const commit = /^\*\*Reviewed commit:\*\* `([0-9a-f]{7,40})`/m.exec(words)?.[1];
    if (/^Codex Review: Didn['’]t find any major issues/.test(words))
      return [{ kind: 'reviewed', commit, count: 0 }];
    // It writes this heading only when it has found something.
    if (/^#+ \W*Codex Review/.test(words))
      return [{ kind: 'reviewed', commit, count: 1, findings: findingsIn(linesOf(body)) }];
    if (/^.{0,40}Codex usage limits/.test(words))
      return [{ kind: 'out-of-credit', reason: 'its usage limit for code reviews is reached' }];
    if (/^To use Codex here/.test(words))
      return [{ kind: 'skipped', reason: 'it is not set up for this account or repository' }];
    if (/^Codex Review: Something went wrong/.test(words)) return [{ kind: 'error' }];
    return isReview ? [UNKNOWN_FORMAT] : [];
  },
};

function remarkOf([first, ...rest]: Line[]): Remark {
  const title = first?.text ?? '';
  const badges = [...title.matchAll(BADGE)].map(([, alt = '']) => alt);
  const text = rest.filter((line) => !line.text.startsWith('Useful? React with'));
  return {
    severity: severityOf(badges.find((badge) => !/^security$/i.test(badge))),
    isSecurity: badges.some((badge) => /security/i.test(badge)),
    ...gistOf([{ text: title.replace(BADGE, ''), isCode: false }, ...text]),
  };
}

/** A finding outside the diff stands in the body, under a link to its lines. */
function findingsIn(lines: Line[]): (Remark & Place)[] {
  return splitAt(lines, TITLE, /^https?:\S+$|^---$|^\*\*Reviewed commit|^\s*<details/).map((item) => {
    const above = lines.slice(0, lines.indexOf(item[0])).findLast(({ text }) => text !== '');
    const [, path = '', start = '0', end = start] = PERMALINK.exec(above?.text ?? '') ?? [];
    return { path, startLine: Number(start), endLine: Number(end), ...remarkOf(item) };
  });
}

/** `Completed` does not mean clean. Only the hidden state says that. */
function readTable(words: string): Statement[] {
  const rows = [...words.matchAll(ROW)].map(([, , status = '', commit]): Statement => {
    if (/running|queued|progress/i.test(status)) return { kind: 'running', commit };
    if (/failed/i.test(status)) return { kind: 'error', commit };
    return { kind: 'no-verdict', commit, reason: 'its table does not say what it found' };
  });
  const state = parseState(/^<!-- codex-review-state:v1 (.*) -->$/m.exec(words)?.[1]);
  if (!state) return rows;
  return [
    ...rows,
    { kind: 'reviewed', commit: state.commit_sha, count: Number(state.has_unresolved_findings), levels: [] },
  ];
}

function parseState(json = ''): z.infer<typeof stateSchema>['code_review'] | undefined {
  try {
    return stateSchema.parse(JSON.parse(json)).code_review;
  } catch {
    return undefined;
  }
}
