import type { Role } from '../../model/roles.ts';
import type { Author, Comment } from '../../model/snapshot.ts';
import { needsNoAnswer } from './acknowledgement.ts';
import { hashText, type Marker, readMarker } from './marker.ts';
import { parsePrefix } from './prefix.ts';
import { isTrusted, type TrustRules } from './trust.ts';
import { classifyUnmarked, namedCommit } from './unmarked.ts';

/** The forge can stamp a new comment's update a second after its creation. */
const EDIT_TOLERANCE_MS = 2000;

/** `issue` is a comment on the issue; the other three are on the pull request. */
export type PostPlace = 'comment' | 'review' | 'inline' | 'issue';

type PostKind =
  | 'approve'
  | 'findings'
  | 'question'
  /** A verdict that was edited, or whose marker we cannot read. */
  | 'void'
  /** A reviewer's claim on a pull request. */
  | 'claim'
  /** Anything else by an agent or by us. */
  | 'note'
  | 'operator'
  /** The operator's, and needs no answer. */
  | 'acknowledgement';

/** One trusted comment or review, as the protocol reads it. */
export interface Post {
  /** What a marker names to answer it. An edit changes it. */
  key: string;
  place: PostPlace;
  id: number;
  login: string;
  createdAt: number;
  /** When the present text was written. */
  writtenAt: number;
  /** The body without its marker. */
  text: string;
  role: Role | null;
  kind: PostKind;
  marker: Marker | null;
  /** Its marker is a later release's, so what it records is unknown. */
  isNewer?: boolean;
  /** The commit that it names, possibly short. */
  commit: string | null;
}

/** Null for what is not heard: an untrusted author, or a bot that speaks for no role. */
export function readPost(comment: Comment, place: PostPlace, rules: TrustRules): Post | null {
  const { author } = comment;
  if (author === null || !isTrusted(author, rules)) return null;
  const known = readBefore.get(comment);
  const post = known?.place === place ? known : readTrusted(comment, author, place);
  if (post) readBefore.set(comment, post);
  return post;
}

/** One decision reads a thread several times, and hashing is most of the cost. */
const readBefore = new WeakMap<Comment, Post>();

function readTrusted(comment: Comment, author: NonNullable<Author>, place: PostPlace): Post | null {
  const { body, id, createdAt, updatedAt } = comment;
  const prefixed = parsePrefix(body);
  const marked = readMarker(body);
  const isEdited = updatedAt - createdAt > EDIT_TOLERANCE_MS;
  const base = {
    key: `${place}:${id}@${hashText(body).slice(0, 8)}`,
    place,
    id,
    login: author.login,
    createdAt,
    writtenAt: isEdited ? updatedAt : createdAt,
    role: prefixed?.role ?? null,
  };

  // Without a prefix, a marker that does not match its text was pasted by the operator.
  if (marked && (prefixed || marked.isIntact)) {
    const { marker, text, isIntact } = marked;
    return {
      ...base,
      text,
      marker,
      isNewer: marked.isNewer,
      kind: markedKind(base.role, marker, isIntact),
      commit: marker?.head || null,
    };
  }
  const text = body.trim();
  if (prefixed) {
    const kind = classifyUnmarked(prefixed);
    const commit = namedCommit(prefixed.text);
    return { ...base, text, marker: null, kind: kind === 'approve' && isEdited ? 'void' : kind, commit };
  }
  if (author.isBot) return null;
  return {
    ...base,
    text,
    marker: null,
    kind: needsNoAnswer(text) ? 'acknowledgement' : 'operator',
    commit: null,
  };
}

function markedKind(role: Role | null, marker: Marker | null, isIntact: boolean): PostKind {
  if (marker === null) return 'void';
  if (marker.kind === 'approve' || marker.kind === 'findings') return isIntact ? marker.kind : 'void';
  if (marker.kind === 'question') return 'question';
  // A reviewer who pastes one of our posts, marker and all, must not pass unheard.
  const isReviewing = role === 'reviewer' || role === 'qa';
  return isReviewing && !isIntact && marker.kind !== 'launches' ? 'void' : 'note';
}

export function readPosts(comments: Comment[], place: PostPlace, rules: TrustRules): Post[] {
  return comments.flatMap((comment) => readPost(comment, place, rules) ?? []);
}

export function isOperators(post: Post): boolean {
  return post.kind === 'operator' || post.kind === 'acknowledgement';
}

/** Whether `later` was made after `earlier` got its present text. A tie across lists is a no. */
export function follows(later: Post, earlier: Post): boolean {
  const idsDecide = later.place === earlier.place && earlier.writtenAt === earlier.createdAt;
  return idsDecide && later.place !== 'inline' ? later.id > earlier.id : followsInTime(later, earlier);
}

// An inline comment gets its id while it is a draft, so there ids only break ties.
function followsInTime(later: Post, earlier: Post): boolean {
  if (later.createdAt !== earlier.writtenAt) return later.createdAt > earlier.writtenAt;
  return later.place === earlier.place && earlier.writtenAt === earlier.createdAt && later.id > earlier.id;
}

/** Whether the forge shows it as never edited, and its text is what its marker was made for. */
export function isUnedited({ marker, text, place, createdAt, writtenAt }: Post): boolean {
  return place !== 'review' && writtenAt === createdAt && (marker === null || marker.hash === hashText(text));
}
