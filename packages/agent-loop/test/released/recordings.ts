// A recording is one event a line. In a stored value, "=" stands for what the record before it had in that place.
import { readFileSync, writeFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { Stage } from './stage.ts';
import { STORIES } from './stories.ts';

const RELEASE = '0.3.0';
const SAME = '=';

export function fixture(name: string, release = RELEASE): URL {
  return new URL(`fixtures/${release}/${name}`, import.meta.url);
}

function mapFields(value, change) {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(change);
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, change(field, name)]));
}

function shorten(value, before) {
  if (isDeepStrictEqual(value, before) && JSON.stringify(value)?.length > 5) return SAME;
  return mapFields(value, (field, name) => shorten(field, before?.[name]));
}

function expand(value, before) {
  return value === SAME ? before : mapFields(value, (field, name) => expand(field, before?.[name]));
}

export function saveRecording(file: URL, events): void {
  const lines = events.map((event, index) => {
    const before = events.slice(0, index).findLast(({ write }) => write && write[0] === event.write?.[0]);
    return `${JSON.stringify({ ...event, value: shorten(event.value, before?.value) })}\n`;
  });
  writeFileSync(file, lines.join(''));
}

export function loadRecording(story: string) {
  const events = [];
  for (const line of readFileSync(fixture(`${story}.jsonl`), 'utf8')
    .trim()
    .split('\n')) {
    const event = JSON.parse(line);
    const before = events.findLast(({ write }) => write && write[0] === event.write?.[0]);
    events.push({ ...event, value: expand(event.value, before?.value) });
  }
  return events;
}

/** The disk and the forge as these events left them. */
export async function stageAfter(story: string, events): Promise<Stage> {
  const stage = new Stage(STORIES[story]);
  for (const event of events) await stage.happen(event);
  return stage;
}
