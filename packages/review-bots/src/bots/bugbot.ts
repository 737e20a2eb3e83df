import { type BotFormat, type Statement, severityOf, UNKNOWN_FORMAT } from '../format.ts';
import { gistOf, linesOf, withoutTags, wordsOf } from '../markdown.ts';

const LEVEL = /^\*\*(.{1,30}) Severity\*\*$/im;
const LOCATIONS = /^<!-- LOCATIONS START[\s\S]*?LOCATIONS END -->/m;
const FOOTER = /^<sup>.*Cursor Bugbot.* for commit ([0-9a-f]{40})/m;

/** Cursor's other agents post under the same login, so only what has Bugbot's own marks is read. */
export const bugbot: BotFormat = {
  name: 'Bugbot',
  logins: ['cursor[bot]'],
  trigger: '@cursor review',
  triggers: /^\s*(?:bugbot run|@?cursor review)\b/im,
  ownsCheck: ({ app, name }) => name === 'Cursor Bugbot' && (app === 'cursor' || app === ''),
  readThread(body) {
    const words = wordsOf(body);
    if (!/BUGBOT_BUG_ID|^### Bug: /m.test(words) && !LEVEL.test(words)) return null;
    const text = body.replace(LOCATIONS, '').replace(LEVEL, '').replace(/^### /m, '');
    return { severity: severityOf(LEVEL.exec(words)?.[1]), isSecurity: false, ...gistOf(linesOf(text)) };
  },
  readPost(body) {
    const words = wordsOf(body);
    if (!/^<!-- BUGBOT_REVIEW -->|^(?:✅ )?(?:Cursor )?Bugbot (?:has )?reviewed/i.test(words))
      return noticeIn(words);
    const count = countIn(words);
    return [count === null ? UNKNOWN_FORMAT : { kind: 'reviewed', commit: FOOTER.exec(words)?.[1], count }];
  },
  // A clean review can leave nothing but its check. The conclusion says nothing: findings end `neutral`.
  readCheck({ summary }) {
    const count = countIn(/Bugbot completed review.*/.exec(summary)?.[0] ?? '');
    return count === null ? noticeIn(summary) : [{ kind: 'reviewed', count }];
  },
};

function countIn(words: string): number | null {
  const count = /found (\d+) (?:potential |new )?(?:issue|bug)/.exec(words)?.[1];
  if (count !== undefined) return Number(count);
  return /found no (?:new )?(?:issues|bugs)|no (?:new )?issues found/.test(words) ? 0 : null;
}

function noticeIn(words: string): Statement[] {
  const [opening = ''] = withoutTags(words).split('\n');
  if (/too large for Bugbot/.test(opening))
    return [{ kind: 'skipped', reason: 'the pull request is too large for it' }];
  if (!/Bugbot couldn['’]t run/.test(opening)) return [];
  return [
    /limit/.test(opening)
      ? { kind: 'out-of-credit', reason: 'its usage limit is reached' }
      : { kind: 'error' },
  ];
}
