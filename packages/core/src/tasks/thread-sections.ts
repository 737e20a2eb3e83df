import type { Section } from '../model/brief.ts';
import type { Conversation, Thread } from '../rules/protocol/conversation.ts';
import type { Post } from '../rules/protocol/post.ts';
import { withoutMiddle } from '../rules/text/excerpts.ts';
import { visibleText } from '../rules/text/visible-text.ts';

/** About 30,000 tokens. One comment of the greatest length that a forge allows always fits. */
const MAX_THREAD_CHARACTERS = 120_000;
/** What open items leave for the answered ones. */
const HISTORY_CHARACTERS = 20_000;
/** No item is cut shorter than this. */
const MIN_ITEM_CHARACTERS = 4000;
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

/** The conversation for a brief. When it is too long, long items lose their middles, then the oldest answered ones go. */
export function threadSections(conversation: Conversation, open: ReadonlySet<string>): ThreadSections {
  const posts = conversation.timeline.filter(({ marker }) => !BOOKKEEPING.includes(marker?.kind ?? ''));
  const speakerOf = speakersOf(conversation);
  const items = [
    ...posts.map((post) => postItem(post, open, speakerOf)),
    ...conversation.threads.map((thread) => threadItem(thread, open, speakerOf)),
  ];
  const answered = items
    .filter((item) => item.answers.length === 0)
    .sort((left, right) => right.at - left.at);
  const openItems = shortened(
    items.filter((item) => item.answers.length > 0),
    MAX_THREAD_CHARACTERS - Math.min(sizeOf(answered), HISTORY_CHARACTERS),
  );
  const history = shortened(answered, MAX_THREAD_CHARACTERS - sizeOf(openItems));

  let room = MAX_THREAD_CHARACTERS;
  const fits = (item: Item): boolean => {
    room -= sizeOf([item]);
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

function sizeOf(items: Item[]): number {
  return items.reduce((sum, { section }) => sum + section.title.length + section.text.length, 0);
}

/** Cuts the longest items to one length, so that a pasted log never pushes a short request out. */
function shortened(items: Item[], room: number): Item[] {
  const lengths = items.map(({ section }) => section.text.length).sort((left, right) => left - right);
  let left = room - items.reduce((sum, { section }) => sum + section.title.length, 0);
  let longest = Number.POSITIVE_INFINITY;
  for (const [index, length] of lengths.entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) {
      longest = Math.max(share, MIN_ITEM_CHARACTERS);
      break;
    }
    left -= length;
  }
  return items.map((item) => ({
    ...item,
    section: { ...item.section, text: withoutMiddle(item.section.text, longest) },
  }));
}

/** Where more than one account has written, each person is named. */
function speakersOf({ timeline, threads }: Conversation): (post: Post) => string {
  const logins = new Set([...timeline, ...threads.flatMap(({ posts }) => posts)].map(({ login }) => login));
  return (post) => {
    // A title is outside the fence, so it takes only what a login can hold.
    const name = post.role === null && logins.size > 1 ? ` (${post.login.replace(/[^\w.[\]-]/g, '')})` : '';
    const isEdited = post.writtenAt > post.createdAt && !post.marker;
    return `the ${post.role ?? 'operator'}${name}${isEdited ? ' (edited)' : ''}`;
  };
}

function postItem(post: Post, open: ReadonlySet<string>, speakerOf: (post: Post) => string): Item {
  const isOpen = open.has(post.key);
  const what = post.kind === 'findings' ? 'findings' : 'comment';
  const title = `${isOpen ? 'Open' : 'Earlier'}: ${what} by ${speakerOf(post)}${post.place === 'issue' ? ' on the issue' : ''}`;
  return {
    section: { title, text: visibleText(post.text) },
    at: post.createdAt,
    answers: isOpen ? [post.key] : [],
  };
}

function threadItem(
  { id, path, line, posts, unanswered }: Thread,
  open: ReadonlySet<string>,
  speakerOf: (post: Post) => string,
): Item {
  const answers = unanswered.map((post) => post.key).filter((key) => open.has(key));
  const comments = posts.map((post) => `By ${speakerOf(post)}:\n${visibleText(post.text)}`);
  const text = [`${path}${line === null ? '' : `:${line}`}`, ...comments].join('\n\n');
  const title = `${answers.length > 0 ? 'Open' : 'Earlier'}: inline thread ${id}`;
  return { section: { title, text }, at: posts.at(-1)?.createdAt ?? 0, answers, thread: id };
}
