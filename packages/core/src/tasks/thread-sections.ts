import type { Section } from '../model/brief.ts';
import type { Conversation, Thread } from '../rules/protocol/conversation.ts';
import type { Post } from '../rules/protocol/post.ts';
import { visibleText } from '../rules/text/visible-text.ts';

/** About 30,000 tokens. One comment of the greatest length that a forge allows always fits. */
const MAX_THREAD_CHARACTERS = 120_000;
const BOOKKEEPING = ['launches', 'notice'];

export interface ThreadSections {
  sections: Section[];
  /** The keys of the open posts that the sections hold. Only these may be marked as answered. */
  answers: string[];
  /** The inline threads among them. */
  threads: number[];
}

interface Item {
  section: Section;
  at: number;
  answers: string[];
  thread?: number;
}

/** The conversation for a brief. When it is too long, the oldest answered items go first. */
export function threadSections(conversation: Conversation, open: ReadonlySet<string>): ThreadSections {
  const posts = conversation.timeline.filter(({ marker }) => !BOOKKEEPING.includes(marker?.kind ?? ''));
  const items = [
    ...posts.map((post) => postItem(post, open)),
    ...conversation.threads.map((thread) => threadItem(thread, open)),
  ];
  const openItems = items.filter((item) => item.answers.length > 0);
  const history = items.filter((item) => item.answers.length === 0).sort((left, right) => right.at - left.at);

  let room = MAX_THREAD_CHARACTERS;
  const fits = ({ section }: Item): boolean => {
    room -= section.title.length + section.text.length;
    return room >= 0;
  };
  const keptOpen = openItems.filter((item, index) => fits(item) || index === 0);
  const keptHistory = history.filter(fits).reverse();
  const sections = [...keptHistory, ...keptOpen].map((item) => item.section);
  if (sections.length < items.length) {
    const text = `${history.length - keptHistory.length} older answered items are left out, and ${openItems.length - keptOpen.length} open ones wait for a later turn.`;
    sections.unshift({ title: 'The thread is too long to show whole', text });
  }
  return {
    sections,
    answers: keptOpen.flatMap((item) => item.answers),
    threads: keptOpen.flatMap((item) => item.thread ?? []),
  };
}

function speakerOf(post: Post): string {
  return `the ${post.role ?? 'operator'}${post.writtenAt > post.createdAt && !post.marker ? ' (edited)' : ''}`;
}

function postItem(post: Post, open: ReadonlySet<string>): Item {
  const isOpen = open.has(post.key);
  const what = post.kind === 'findings' ? 'findings' : 'comment';
  const title = `${isOpen ? 'Open' : 'Earlier'}: ${what} by ${speakerOf(post)}${post.place === 'issue' ? ' on the issue' : ''}`;
  return {
    section: { title, text: visibleText(post.text) },
    at: post.createdAt,
    answers: isOpen ? [post.key] : [],
  };
}

function threadItem({ id, path, line, posts, unanswered }: Thread, open: ReadonlySet<string>): Item {
  const answers = unanswered.map((post) => post.key).filter((key) => open.has(key));
  const comments = posts.map((post) => `By ${speakerOf(post)}:\n${visibleText(post.text)}`);
  const text = [`${path}${line === null ? '' : `:${line}`}`, ...comments].join('\n\n');
  const title = `${answers.length > 0 ? 'Open' : 'Earlier'}: inline thread ${id}`;
  return { section: { title, text }, at: posts.at(-1)?.createdAt ?? 0, answers, thread: id };
}
