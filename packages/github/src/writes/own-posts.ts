import { type Author, readMarker } from '@agent-loop/core/internal';

/** Anybody can copy a marker, so only our own posts count. A token that is no user posts as a bot. */
export function isOwn(author: Author, viewer: string | null): boolean {
  return viewer === null ? Boolean(author?.isBot) : author?.login === viewer;
}

/** The same marker, or without one the same text. */
export function isSamePost(stored: string, body: string): boolean {
  const id = readMarker(body)?.marker?.id;
  return id === undefined ? stored.trim() === body.trim() : readMarker(stored)?.marker?.id === id;
}
