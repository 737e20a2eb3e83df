// What lies around an issue and belongs to it: its screenshots, what it refers to, and our other open work.

import type { Section } from '../../model/brief.ts';
import { AgentLoopError } from '../../model/errors.ts';
import type { Forge } from '../../ports/forge.ts';
import type { ForgePorts } from '../../ports/ports.ts';
import { changedPaths } from '../../rules/findings/line-map.ts';
import { hashText, readMarker } from '../../rules/protocol/marker.ts';
import { isIssueHeard } from '../../rules/protocol/outsider.ts';
import { isTrusted } from '../../rules/protocol/trust.ts';
import { oneLine } from '../../rules/text/characters.ts';
import { clip } from '../../rules/text/excerpts.ts';
import { visibleText } from '../../rules/text/visible-text.ts';
import { type Job, urlOf } from '../job.ts';
import { ourOtherPulls } from '../our-pulls.ts';
import type { Turn } from '../turn-state.ts';
import { imagesIn, referencesIn, trustedProse } from './mentions.ts';

const MAX = { images: 10, imageMegabytes: 5, references: 8, extract: 1200, pulls: 10, paths: 30, line: 300 };
const EXTENSIONS = new Map([
  ['image/png', 'png'],
  ['image/jpeg', 'jpg'],
  ['image/gif', 'gif'],
  ['image/webp', 'webp'],
]);

export async function readSurroundings(ports: ForgePorts, job: Job, turn: Turn): Promise<Section[]> {
  const { forge } = ports;
  const { checkout } = turn;
  if (turn.brief !== null || turn.round !== null || checkout.phase !== 'ready') return [];
  const prose = trustedProse(job);
  const own = [job.ref.number, job.open?.snapshot.pull.number, job.open?.snapshot.linkedIssue?.issue.number];
  const references = referencesIn(prose, job.run.repo, urlOf(job) ?? '').filter(
    (number) => !own.includes(number),
  );
  const others =
    turn.role === 'executor' && forge.pullDiff ? ourOtherPulls(await forge.openPulls(), job) : [];
  const sections = await Promise.all([
    listed('Screenshots in the text: open each file', imagesIn(prose), MAX.images, async (address) => {
      const path = await orNull(saveImage(ports, address, checkout.workdir));
      const missing = `not fetched; only the forge's own images of up to ${MAX.imageMegabytes} MB are`;
      return `${clip(address, MAX.line)}\n  ${path ?? missing}`;
    }),
    listed(
      'What the text refers to: background, and no part of the task',
      references,
      MAX.references,
      async (number) => {
        return (await orNull(extractOf(forge, number, job))) ?? `#${number} could not be read.`;
      },
    ),
    listed(
      'Files that our other open pull requests change: stay clear of them where you can',
      others,
      MAX.pulls,
      async ({ number, title }) => {
        const paths = pathsIn(await orNull(forge.pullDiff?.(number)));
        return [`#${number}: ${oneLine(visibleText(title))}`, ...paths].join('\n  ');
      },
    ),
  ]);
  return sections.flat();
}

async function listed<Item>(
  title: string,
  items: readonly Item[],
  max: number,
  describe: (item: Item) => Promise<string>,
): Promise<Section[]> {
  const entries = await Promise.all(items.slice(0, max).map(describe));
  const rest = items.length > max ? [`… and ${items.length - max} more, which were not read.`] : [];
  return items.length === 0 ? [] : [{ title, text: [...entries, ...rest].join('\n\n') }];
}

/** No turn waits for these. The brief says what is missing. */
async function orNull<Value>(reading: Promise<Value | null> | undefined): Promise<Value | null> {
  try {
    return (await reading) ?? null;
  } catch (error) {
    if (error instanceof AgentLoopError) return null;
    throw error;
  }
}

async function saveImage(
  { forge, workspace }: ForgePorts,
  address: string,
  workdir: string,
): Promise<string | null> {
  const image = await forge.attachment?.(address, MAX.imageMegabytes * 2 ** 20);
  const extension = image && EXTENSIONS.get(image.mediaType);
  if (!image || !extension || !workspace.attach) return null;
  return workspace.attach({ workdir, name: `${hashText(address)}.${extension}`, bytes: image.bytes });
}

/** Its title and the start of its text. Its comments, and what it refers to in turn, are not followed. */
async function extractOf(forge: Forge, number: number, { config }: Job): Promise<string | null> {
  const issue = await forge.issue(number);
  const item = issue?.issue ?? (await forge.pull(number));
  if (item === null) return null;
  const heading = `${issue ? 'Issue' : 'Pull request'} #${number} (${item.state})`;
  if (!(issue ? isIssueHeard(issue, config) : isTrusted(item.author, config)))
    return `${heading} is withheld, because its author is not trusted.`;
  const body = visibleText(readMarker(item.body)?.text ?? item.body).trim();
  return `${heading}: ${oneLine(visibleText(item.title))}\n${clip(body, MAX.extract)}`.trim();
}

function pathsIn(diff: string | null): string[] {
  if (diff === null) return ['Its files could not be read.'];
  const paths = changedPaths(diff).map((path) => clip(oneLine(path), MAX.line));
  return paths.length > MAX.paths
    ? [...paths.slice(0, MAX.paths), `… and ${paths.length - MAX.paths} more`]
    : paths;
}
