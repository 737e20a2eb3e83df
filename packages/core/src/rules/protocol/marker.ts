import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import * as z from 'zod';

/** Unknown fields are kept, so that a loop can add its own and a later release can add more. */
export const markerSchema = z.looseObject({
  /** The same post always has the same id, which makes a retry safe. */
  id: z.string(),
  /** What the post is: `approve`, `findings`, `question`, `summary`, `reply`, `park`, `notice`, `launches`… */
  kind: z.string(),
  head: z.string().optional(),
  base: z.string().optional(),
  /** The keys of the items that the post answers. */
  answers: z.array(z.string()).optional(),
});

export type Marker = z.infer<typeof markerSchema>;

export interface MarkedBody {
  /** The body without its marker. */
  text: string;
  /** Null when the marker is of a later version, or damaged. */
  marker: Marker | null;
  /** True when a later release wrote it. What it records is unknown, which is not the same as nothing. */
  isNewer: boolean;
  /** False when the text is not what was posted. */
  isIntact: boolean;
}

const MARKER_LINE = /^<!-- agent-loop:v(\d+) (.*) -->$/;

/** The first 16 hex digits of the SHA-256 of the text, with line ends as LF and the ends trimmed. */
export function hashText(text: string): string {
  return bytesToHex(sha256(utf8ToBytes(text.replaceAll('\r\n', '\n').trim()))).slice(0, 16);
}

export function withMarker(text: string, marker: Marker): string {
  // With these escaped, nothing in the JSON can end the HTML comment.
  const json = JSON.stringify({ ...marker, hash: hashText(text) }).replace(
    /[<>\u2028\u2029]|(?<=-)-/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return `${text.trim()}\n\n<!-- agent-loop:v1 ${json} -->`;
}

/** Null for a body without a marker line. Text after the marker counts as an edit. */
export function readMarker(body: string): MarkedBody | null {
  if (!body.includes('<!-- agent-loop:v')) return null;
  const lines = body.split(/\r?\n/);
  const index = lines.findLastIndex((line) => MARKER_LINE.test(line.trimEnd()));
  const [, version, json = ''] = MARKER_LINE.exec(lines[index]?.trimEnd() ?? '') ?? [];
  if (version === undefined) return null;
  const text = lines.toSpliced(index, 1).join('\n').trim();
  const marker = version === '1' ? (markerSchema.safeParse(parseJson(json)).data ?? null) : null;
  return { text, marker, isNewer: Number(version) > 1, isIntact: marker?.hash === hashText(text) };
}

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
