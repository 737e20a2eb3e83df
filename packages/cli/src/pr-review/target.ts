import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { type Author, oneLine, readMarker, UsageError } from '@agent-loop/core/internal';
import type { ANY_BOT } from '@agent-loop/review-bots';
import * as z from 'zod';

/** GitHub's own limit for a payload. */
const MAX_EVENT_BYTES = 25_000_000;

const REPO = String.raw`([\w.-]+/[\w.-]+)`;
const NUMBER = String.raw`([1-9]\d{0,8})`;
const FORMS = [
  new RegExp(`^(?:${REPO} ?#|#)?${NUMBER}$`),
  new RegExp(`^(?:https?://)?[^/\\s]+/${REPO}/pulls?/${NUMBER}(?:[/?#]\\S*)?$`, 'i'),
];

export interface Target {
  /** Undefined leaves it to the clone. */
  repo: string | undefined;
  number: number;
}

/** A link, `owner/repo#12`, `#12` or `12`. */
export function parseTarget(text: string): Target {
  const typed = text.trim().replace(/^<(.*)>$/, '$1');
  const [, repo, number] = FORMS.map((form) => form.exec(typed)).find(Boolean) ?? [];
  if (number !== undefined) return { repo, number: Number(number) };
  throw new UsageError(
    `"${typed.slice(0, 200)}" names no pull request: give its link, OWNER/REPO#NUMBER or its number`,
  );
}

const user = z.object({ login: z.string(), type: z.string().optional() }).nullish();
const post = z
  .object({ user, body: z.string().nullish(), author_association: z.string().nullish() })
  .nullish();
const numbered = z.object({ number: z.number().int().positive() });
const check = z.object({ pull_requests: z.array(numbered) }).nullish();

const eventSchema = z.object({
  action: z.string().nullish(),
  repository: z.object({ full_name: z.string().regex(new RegExp(`^${REPO}$`)) }),
  sender: user,
  pull_request: numbered.nullish(),
  issue: numbered.extend({ pull_request: z.unknown().optional() }).nullish(),
  check_run: check,
  check_suite: check,
  comment: post,
  review: post,
});

/** `speaker` is the person whose comment or review it is, and must be trusted for it to start anything. */
export type EventReading = (Target & { speaker: Author | undefined }) | { ignored: string };

export async function readEvent(cwd: string, file: string, bot: typeof ANY_BOT): Promise<EventReading> {
  const {
    action,
    repository,
    sender,
    pull_request: pull,
    issue,
    check_run: run,
    check_suite: suite,
    comment,
    review,
  } = parseEvent(await readPayload(resolve(cwd, file), file), file);
  const number = (pull ?? (issue?.pull_request ? issue : (run ?? suite)?.pull_requests[0]))?.number;
  if (number === undefined) return { ignored: 'it is about no pull request' };
  if (action === 'closed') return { ignored: 'the pull request is closed' };

  const target = { repo: repository.full_name, number, speaker: undefined };
  const said = comment ?? review;
  const actor = said?.user ?? sender;
  // Whoever opens a pull request or pushes to it is judged as its author.
  if (!actor || (!said && pull)) return target;
  const isBot = actor.type === 'Bot' || actor.login.endsWith('[bot]');
  const author = { login: actor.login, isBot, association: said?.author_association ?? 'NONE' };
  if (bot.isAuthor(author)) return target;
  if (isBot) return { ignored: `it comes from a bot other than ${bot.name}` };
  if (readMarker(said?.body ?? '')?.isIntact) return { ignored: "it is a post of agent-loop's own" };
  return { ...target, speaker: said ? author : undefined };
}

function parseEvent(text: string, name: string): z.infer<typeof eventSchema> {
  try {
    return eventSchema.parse(JSON.parse(text.trim()));
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    const cause = issue ? `${issue.path.join('.') || 'its top'}: ${issue.message}` : (error as Error).message;
    throw new UsageError(
      `${name} is not a GitHub event's JSON payload (${oneLine(cause)}): pass "$GITHUB_EVENT_PATH"`,
    );
  }
}

async function readPayload(path: string, name: string): Promise<string> {
  try {
    if ((await stat(path)).size <= MAX_EVENT_BYTES) return await readFile(path, 'utf8');
  } catch (error) {
    throw new UsageError(
      `cannot read ${name} (${(error as NodeJS.ErrnoException).code}): check the path after --event`,
    );
  }
  throw new UsageError(`${name} is over 25 MB, which no GitHub event is: check the path after --event`);
}
