// Large repositories, for the tests and the benchmark of size.
import type { Stage } from '@agent-loop/testkit/internal';

type People = Stage['people'];

/** Each issue depends on the next, so that only the last can start. */
export function chainedIssue(number: number, count: number): { title: string; body: string } {
  return { title: `Issue ${number}`, body: number < count ? `Depends on #${number + 1}` : 'The last one.' };
}

/** Rounds of five posts, all answered. Two of the five are a thread. */
export function talk(people: People, number: number, posts: number): void {
  for (let round = 0; round < posts / 5; round++) {
    people.comment(number, `[reviewer] Question: is step ${round} wanted?`);
    people.comment(number, `Yes, keep step ${round}.`);
    people.comment(number, `[executor] Step ${round} is kept.`);
    const thread = people.inlineComment(number, { path: 'a.js', line: 1, body: `Why step ${round}?` });
    people.reply(number, thread, '[executor] For old clients.');
  }
}
