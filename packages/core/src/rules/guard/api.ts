import { judgePost } from './operator-commands.ts';
import { FORGED_STATUS, firstRefusal, MERGE, type Refusal, unreadable } from './refusals.ts';
import { isKnown } from './shell/invocation.ts';

/** A call of the forge's API, whichever program makes it. */
export interface ApiRequest {
  method: string;
  url: string;
  /** The values given for a field of the body. `UNKNOWN` is among them when the body cannot be read. */
  field(name: string): string[];
}

/** Unknown text may stand for `owner/repo`, or for all that comes before the resource. */
const REPOSITORY = String.raw`(?:repos/[^/]+/[^/]+|repos/\0|repositories/[^/]+|^\0)`;
const RESOURCE = '(?:pulls|statuses|check-runs|merges|merge-upstream|contents|git|branches)';
const RESOURCE_PATH = new RegExp(`${REPOSITORY}/(${RESOURCE}(?:/.*)?)$`, 'i');
const UNKNOWN_PATH = /^\0$|repos\/[^/\0]+\/[^/]+\/\0$/;
const MERGE_MUTATION = /\b(mergePullRequest|enablePullRequestAutoMerge|enqueuePullRequest|mergeBranch)\b/;
const REF_MUTATION = /\b(createCommitOnBranch|updateRefs?|deleteRef)\b/;
const CHECK_MUTATION = /\b(create|update)CheckRun\b/;
/** Strings and comments. An unclosed string matches too, or each quote in it would start a new search. */
const GRAPHQL_PROSE = /"""[\s\S]*?(?:"""|$)|"(?:[^"\\\n]|\\.)*"?|#.*/g;
const NOT_PASSING = /^(pending|failure|error|cancelled|timed_out|action_required)$/;

export function judgeRequest(request: ApiRequest, judgeBranch: (ref: string) => Refusal): Refusal {
  if (/^(GET|HEAD|OPTIONS)$/i.test(request.method)) return null;
  const url = (request.url.split(/[?#]/)[0] ?? '').split('/').filter(Boolean).join('/');
  if (UNKNOWN_PATH.test(url)) return unreadable('the address of this request', 'Write it out.');
  if (/(^|\/)graphql$/i.test(url))
    return firstRefusal(request.field('query'), (query) => judgeQuery(query, url));

  const isPost = /\/(?:comments|reviews|replies)(?:\/[^/]+)?$/.test(url);
  const posted = isPost ? firstRefusal(request.field('body'), judgePost) : null;
  if (posted !== null) return posted;
  const path = RESOURCE_PATH.exec(url)?.[1] ?? '';
  if (/^pulls\/[^/]+\/merge(-async)?$/i.test(path)) return MERGE;
  if (path.startsWith('statuses/')) return judgeStates(request.field('state'), true);
  if (/^check-runs(\/[^/]+)?$/.test(path)) return judgeStates(request.field('conclusion'), false);
  return firstRefusal(refsWritten(path, request), judgeBranch);
}

function judgeStates(states: string[], isRequired: boolean): Refusal {
  const isHarmless = states.every((state) => NOT_PASSING.test(state)) && (states.length > 0 || !isRequired);
  return isHarmless ? null : FORGED_STATUS;
}

function refsWritten(path: string, request: ApiRequest): string[] {
  // Where no branch is named, the forge takes the default one.
  const named = (field: string): string[] => (request.field(field).length > 0 ? request.field(field) : ['*']);
  if (path === 'merges') return named('base');
  if (path === 'merge-upstream' || /^contents(\/|$)/.test(path)) return named('branch');
  const ref = /^git\/refs\/(.+)$|^branches\/(.+)\/rename$/.exec(path.replace(/%2F/gi, '/'));
  return ref ? [ref[1] ?? ref[2] ?? ''] : [];
}

function judgeQuery(query: string, url: string): Refusal {
  const code = query.replace(GRAPHQL_PROSE, '""');
  if (MERGE_MUTATION.test(code)) return MERGE;
  if (/\bmutation\b/.test(code) && judgePost(query) !== null) return judgePost(query);
  if (CHECK_MUTATION.test(code)) return FORGED_STATUS;
  if (REF_MUTATION.test(code)) {
    return unreadable('which branch this mutation would change', 'Use `git push origin BRANCH`.');
  }
  // Unknown text is harmless in a read, or as an argument's value. Other servers have GraphQL too.
  const isRead = /^\s*(query\b|\{)/.test(code) && !/\bmutation\b/.test(code);
  const isForge = /github|^graphql$|\0|api\/graphql$/i.test(url);
  if (isRead || !isForge || isKnown(code.replace(/:\s*\0/g, ''))) return null;
  return unreadable('this GraphQL query', 'Write it out in the command.');
}
