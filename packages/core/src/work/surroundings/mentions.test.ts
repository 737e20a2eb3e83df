import { expect, test } from 'vitest';
import { DEFAULT_CONFIG } from '../../rules/config/config.ts';
import { readIssueConversation } from '../../rules/protocol/conversation.ts';
import { imagesIn, referencesIn, trustedProse } from './mentions.ts';

const SITE = 'https://forge.invalid';
const SHOT = `${SITE}/user-attachments/assets/ab-12`;
const OWNER = { login: 'operator', isBot: false, association: 'OWNER' };
const STRANGER = { login: 'stranger', isBot: false, association: 'NONE' };

function proseOfIssue(body, author = OWNER, comments = []) {
  const issue = {
    issue: { number: 1, title: '', body, author },
    comments: comments.map(([author, body], id) => ({ id, author, body, createdAt: id, updatedAt: id })),
  };
  const conversation = readIssueConversation(issue, DEFAULT_CONFIG);
  return trustedProse({ issue, open: null, conversation, config: DEFAULT_CONFIG });
}

test.each([
  [`![Screen shot](${SHOT})`, [SHOT]],
  [`![a](${SHOT} "title")\r\n![b](<${SHOT}>)`, [SHOT]],
  [`<IMG width="500" alt="Image" src="${SHOT}" />`, [SHOT]],
  [`![a][1]\r\n\r\n[1]: ${SHOT}`, [SHOT]],
  [`See ${SHOT}.`, [SHOT]],
  [`[the screenshot](${SHOT})`, [SHOT]],
  ['![image.png](/attachments/0a1b)', ['/attachments/0a1b']],
  [`[the docs](${SITE}/docs) and [more][1]\n\n[1]: ${SITE}/more`, []],
  [`<!-- ![a](${SHOT}) -->`, []],
  [`<img hidden src="${SHOT}">`, []],
  [`\`![a](${SHOT})\`\n\n\`\`\`\n${SHOT}\n\`\`\``, []],
])('the images of %j', (body, images) => {
  expect(imagesIn(proseOfIssue(body))).toEqual(images);
});

test.each([
  ['Like #2, (#3) and GH-4; #2 again', [2, 3, 4]],
  ['Operator/Widgets#5 but other/repo#6', [5]],
  [`${SITE}/operator/widgets/pull/7/files [x](${SITE}/operator/widgets/pulls/8)`, [7, 8]],
  [`${SITE}/operator/widgets/issues/9#issuecomment-10`, [9]],
  [`${SITE}/other/repo/issues/2 https://elsewhere.invalid/operator/widgets/issues/3`, []],
  ['the colour #12ab34, page.html#4, `#5`, #0 <!-- #6 -->', []],
])('the references of %j', (body, numbers) => {
  const url = `${SITE}/operator/widgets/issues/1`;
  expect(referencesIn(proseOfIssue(body), 'operator/widgets', url)).toEqual(numbers);
});

test("neither a stranger's text nor an agent's is followed, and the operator's newest comes first", () => {
  const comments = [
    [OWNER, 'older'],
    [STRANGER, 'theirs'],
    [OWNER, '[executor] its own'],
    [OWNER, 'newer'],
  ];
  expect(proseOfIssue('the report', STRANGER, comments)).toEqual(['newer', 'older']);
});
