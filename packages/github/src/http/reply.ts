import { OutsideCallError, type OutsideFailure } from '@agent-loop/core/internal';
import { mayClear, NO_ANSWER, parseJson, reasonIn, StatusError, unless } from '@agent-loop/rest';
import type * as z from 'zod';

export interface Reply {
  status: number;
  url: string;
  headers: { date?: string; etag?: string; link?: string; [name: string]: string | number | undefined };
  /** GitHub's message when the status is an error. */
  data: unknown;
}

/** Only a redirect into another repository, or a write's to another server, is left unfollowed. */
const MOVED = [301, 307, 308];

export class HttpError extends StatusError {
  /** `request` is a method and a path. */
  constructor(request: string, reply: Reply) {
    const { status, data } = reply;
    const said = MOVED.includes(status) ? 'it has moved elsewhere' : String(data);
    const reason = reasonIn(said);
    super(
      status,
      reason,
      wordsOf(request, status, reason),
      remedyOf(reply, reason),
      failureOf(status, reason),
    );
  }
}

/** GitHub answers 410 for a deleted issue, and redirects a transferred one. */
export function orAbsent<Value>(request: Promise<Value>): Promise<Value | null> {
  return unless([404, 410, ...MOVED], request);
}

/** With its bytes read as JSON. Octokit's paging would take a page that is none for an empty list. */
export function decoded(reply: Reply): Reply {
  const data = reply.status === 200 ? parseJson(String(reply.data)) : (parseJson(String(reply.data)) ?? {});
  if (typeof data !== 'object' || data === null) throw unusable(reply, undefined);
  return { ...reply, data };
}

export function parseReply<Value>(reply: Reply, schema: z.ZodType<Value>): Value {
  // Compiling a schema costs more than it saves on one page.
  const result = schema.safeParse(reply.data, { jitless: true });
  if (result.success) return result.data;
  throw unusable(reply, result.error.issues[0]?.path.join('.'));
}

export async function parsed<Value>(request: Promise<Reply>, schema: z.ZodType<Value>): Promise<Value> {
  return parseReply(await request, schema);
}

/** A captive portal or a proxy's error page looks like this, and passes. */
function unusable({ url }: Reply, field: string | undefined): OutsideCallError {
  const problem = field ? `has no usable ${field}` : 'is not the JSON that the API documents';
  return new OutsideCallError(
    `GitHub's answer for ${new URL(url).pathname} ${problem}: check the network and GITHUB_API_URL`,
    'transient',
  );
}

function failureOf(status: number, reason: string): OutsideFailure {
  if (status === 401 || status === 407) return 'credentials';
  return mayClear(status) || /submitted too quickly/i.test(reason) ? 'transient' : 'refused';
}

function wordsOf(request: string, status: number, reason: string): string {
  if (status === NO_ANSWER) return `GitHub did not answer ${request} (${reason})`;
  if (status === 401) return `GitHub does not accept the token (401 ${reason})`;
  if (status === 407) return 'the proxy wants a login (407)';
  return `GitHub answered ${status} to ${request} (${reason})`;
}

const REMEDIES_BY_WORDS: [RegExp, string][] = [
  [/\blocked\b/i, 'unlock the conversation'],
  [/\barchived\b/i, 'unarchive the repository'],
  [/\bsuspended\b/i, 'use the token of another account'],
  [/IP allow list/i, "add this machine's address to the organisation's allow list"],
  [
    /Actions is not permitted/i,
    "allow Actions to create pull requests, in the repository's Actions settings",
  ],
  [/issues (are|has been) disabled/i, "switch issues on, in the repository's settings"],
  [/pending review/i, 'submit or discard your unsent review'],
  [/more than \d+ comments/i, 'carry on in a new issue or pull request'],
];

function remedyOf({ status, headers }: Reply, reason: string): string {
  if (status === NO_ANSWER) return 'check the network and GITHUB_API_URL';
  if (status === 401) return 'set GH_TOKEN to a valid one, or run `gh auth login`';
  if (status === 407) return 'write HTTPS_PROXY as http://USER:PASSWORD@HOST:PORT';
  if (failureOf(status, reason) === 'transient') return 'try again later';
  if (MOVED.includes(status)) return 'if it was transferred, run agent-loop in its new repository';
  if (headers['x-github-sso']) return 'authorise the token for single sign-on';
  const known = REMEDIES_BY_WORDS.find(([words]) => words.test(reason));
  if (known) return known[1];
  if (status === 404) return "check the repository's name, and that the token may see it";
  if (status !== 403) return 'remove the cause on GitHub';
  return `use a token that has ${headers['x-accepted-github-permissions'] ?? 'write access to the repository'}`;
}
