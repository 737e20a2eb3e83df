import { visibleText } from '@agent-loop/core/internal';
import type { IssueRecord } from '@agent-loop/stand-in';

const RULE = '-'.repeat(78);

/** An issue or a pull request with its comments, as a reader on the forge sees them. */
export function describeThread(item: IssueRecord): string {
  const labels = item.labels.map((label) => ` [${label}]`).join('');
  const posts = [item, ...item.comments].map((post) => visibleText(post.body).trim());
  return [`#${item.number}: ${item.title}${labels}`, ...posts]
    .map((text) => `${RULE}\n${text.replace(/^(?=.)/gm, '  ')}\n`)
    .join('')
    .concat(RULE);
}
