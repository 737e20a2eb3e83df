import { isDeepStrictEqual } from 'node:util';
import { type Json, type SettingsEntries, UsageError } from '@agent-loop/core/internal';
import { type Node, stripComments } from 'jsonc-parser';
import { appendMember, propertyOf, removeItem, settingsTree, valueAt } from './jsonc.ts';

type Entries = SettingsEntries['entries'];

/** One value to set, or one item for a list. */
interface Entry {
  path: string[];
  value: Json;
  isItem: boolean;
}

/** Adds what the settings lack, and changes nothing that they have. Throws a `UsageError` if it cannot. */
export function addEntries(text: string, entries: Entries): string {
  const isEmpty = stripComments(text).trim() === '';
  const start = isEmpty ? `${text.trimEnd()}\n{}\n`.replace(/^\n/, '') : text;
  return flatten(entries).reduce(addEntry, start);
}

/** Removes the list items that `entries` has and `kept` has not. */
export function removeEntries(text: string, entries: Entries, kept: Entries): string {
  const staying = flatten(kept);
  return flatten(entries)
    .filter((entry) => entry.isItem && !staying.some((other) => isDeepStrictEqual(entry, other)))
    .reduce(removeEntry, text);
}

function flatten(value: Json, path: string[] = []): Entry[] {
  if (Array.isArray(value)) return value.map((item) => ({ path, value: item, isItem: true }));
  if (typeof value !== 'object' || value === null) return [{ path, value, isItem: false }];
  return Object.entries(value).flatMap(([key, inner]) => flatten(inner, [...path, key]));
}

function addEntry(text: string, { path, value, isItem }: Entry): string {
  let node = settingsTree(text);
  for (const [depth, key] of path.entries()) {
    if (node.type !== 'object') throw new UsageError(`${path.slice(0, depth).join('.')} is not an object`);
    const child = propertyOf(node, key);
    if (!child) return appendMember(text, node, nest(path.slice(depth + 1), isItem ? [value] : value), key);
    node = child;
  }
  if (!isItem) return text;
  if (node.type !== 'array') throw new UsageError(`${path.join('.')} is not a list`);
  return findItem(text, node, value) ? text : appendMember(text, node, value);
}

function removeEntry(text: string, { path, value }: Entry): string {
  const list = path.reduce<Node | undefined>(
    (node, key) => node && propertyOf(node, key),
    settingsTree(text),
  );
  const item = list?.type === 'array' ? findItem(text, list, value) : undefined;
  return list && item ? removeItem(text, list, item) : text;
}

function findItem(text: string, list: Node, value: Json): Node | undefined {
  return list.children?.find((item) => isDeepStrictEqual(valueAt(text, item), value));
}

function nest(path: string[], value: Json): Json {
  return path.reduceRight<Json>((inner, key) => ({ [key]: inner }), value);
}
