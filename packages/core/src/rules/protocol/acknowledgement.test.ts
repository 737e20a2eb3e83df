import { expect, test } from 'vitest';
import { needsNoAnswer } from './acknowledgement.ts';

test.each([
  ...[
    'Confirmed!',
    '👍🏽',
    ':+1:',
    'LGTM 👍',
    'Thanks!',
    'THANK YOU so much 🙏🏽',
    'thx :)',
    '🎉🚀',
    ':tada:',
    '❤️',
  ],
  ...['Great work, thanks!', 'Looks good to me.\r\n\r\nThanks for the quick fix', '**Nice** one'],
  ...[
    'Thanks @octo-cat, that’s really helpful',
    'Perfect, well done',
    '@coderabbitai full review',
    'bugbot run',
  ],
])('%j starts no turn', (text) => expect(needsNoAnswer(text)).toBe(true));

test.each([
  ...['Thanks, and rename b', 'not confirmed', 'LGTM?', 'LGTM, rename it', 'No thanks', 'Not great', 'Good?'],
  ...[
    'Thanks for nothing',
    'Looks good but slow',
    'Nice. Update',
    'Great 2',
    '> rename b\n\nThanks',
    '谢谢，请改名',
  ],
  ...['👎', ':-1:', 'Thanks 🤔', '🛑', ':x:', '1️⃣', 'Thanks! ![shot](a.png)', '@codex fix it', '~~great~~'],
])('%j needs an answer', (text) => expect(needsNoAnswer(text)).toBe(false));
