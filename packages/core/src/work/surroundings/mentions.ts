// What trusted text points to. Only what its author could see on the page counts, and nothing in code.
import { readMarker } from '../../rules/protocol/marker.ts';
import { isOperators } from '../../rules/protocol/post.ts';
import { isTrusted } from '../../rules/protocol/trust.ts';
import { proseOf } from '../../rules/text/prose.ts';
import { visibleText } from '../../rules/text/visible-text.ts';
import type { Job } from '../job.ts';

/** In Markdown, as a tag, or any address that looks like an upload. */
const IMAGE =
  /!\[\]\(<?([^\s<>()]+)>?\)|<img src=["']([^\s"']+)["']>|\b(https?:\/\/[^\s<>()"']{1,300}\/(?:assets|attachments)\/[\w/-]+)/gi;
const REPO = String.raw`([\w.-]{1,100}/[\w.-]{1,100})`;
const REFERENCE = new RegExp(
  String.raw`(?<![\w/&#-])(?:${REPO}?#|GH-|(https?://[^\s<>()]{1,300}?)/(?:issues|pulls?)/)([1-9]\d{0,8})(?![\w-])`,
  'gi',
);

/** The issue first, then the newest. An agent's posts are left out, so that it cannot choose what is fetched. */
export function trustedProse({ issue, open, conversation, config }: Job): string[] {
  const linked = (open?.snapshot.linkedIssue ?? issue)?.issue;
  const pull = open && !readMarker(open.snapshot.pull.body) ? open.snapshot.pull : undefined;
  const bodies = [linked, pull].flatMap((item) => (item && isTrusted(item.author, config) ? item.body : []));
  const posts = [
    ...(conversation?.timeline ?? []),
    ...(conversation?.threads.flatMap(({ posts }) => posts) ?? []),
  ]
    .filter(isOperators)
    .sort((left, right) => right.writtenAt - left.writtenAt);
  return [...bodies, ...posts.map(({ text }) => text)].map((text) => proseOf(visibleText(text)));
}

export function imagesIn(prose: readonly string[]): string[] {
  const matches = prose.flatMap((text) => [...text.matchAll(IMAGE)]);
  return [...new Set(matches.flatMap((match) => match.slice(1).find(Boolean) ?? []))];
}

/** The issues and pull requests of `repo` that are named. `url` is that of any one of them. */
export function referencesIn(prose: readonly string[], repo: string, url: string): number[] {
  const home = url.replace(/\/[^/]+\/\d+$/, '').toLowerCase();
  const isHere = ([, name = repo, address = home]: RegExpMatchArray): boolean =>
    name.toLowerCase() === repo.toLowerCase() && address.toLowerCase() === home;
  const matches = prose.flatMap((text) => [...text.matchAll(REFERENCE)]);
  return [...new Set(matches.filter(isHere).map(([, , , number]) => Number(number)))];
}
