// Whose trouble a failure of git is: one that passes, this item's, or the whole run's.
import { OutsideCallError, type OutsideFailure } from '@agent-loop/core/internal';
import type { Environment, ProcessResult } from '../processes/run-process.ts';
import { forgeTokensIn } from '../processes/without-credentials.ts';

/** A repository on this machine has lost or garbled objects. One of ours can be rebuilt. */
export class DamageError extends OutsideCallError {
  constructor(message: string) {
    super(message, 'refused');
  }
}

type Kind = readonly [words: RegExp, failure: OutsideFailure, remedy?: string];

/** The first that fits decides. What fits none is this item's. */
const KINDS: readonly Kind[] = [
  [/^remote:.*(no space left|quota exceeded)|rate limit|too many requests/im, 'transient'],
  [/No space left|Disk quota exceeded|Read-only file system/i, 'credentials', 'make room on this disk'],
  [/data quota|LFS budget/i, 'refused', "raise the repository's Git LFS quota"],
  [/(HTTP|error:) 413|pack exceeds maximum/i, 'refused', 'the server takes no push of this size'],
  [
    /(code|response|error:) 407/,
    'credentials',
    'put the login of the proxy into `http.proxy` or HTTPS_PROXY',
  ],
  [/(code|response) 403( from proxy|$)/m, 'credentials', "have the proxy allow origin's host"],
  [
    /SSL certificate problem|certificate verification failed|certificate subject name/i,
    'credentials',
    "make git trust the server's certificate, with `http.sslCAInfo`",
  ],
  [/SAML SSO/, 'credentials', "authorize git's token or key for the organization"],
  [/was archived|repository is archived/i, 'credentials', 'unarchive the repository'],
  [/dubious ownership/, 'credentials', 'run as the owner of the folder, or add it to `safe.directory`'],
  [
    /Authentication failed|could not read (Username|Password)|Permission denied \(|Permission to \S+ denied|Host key verification failed|returned error: 40[13]|marked as read only/i,
    'credentials',
    'make `git push` work in the checkout without a prompt',
  ],
  [
    /Repository not found|repository '.*' not found|does not appear to be a git repository|transport '.*' not allowed|Unable to find remote helper/i,
    'credentials',
    "check `git remote get-url origin`, and that git's login may see it",
  ],
  [
    /Could not resolve|Failed to connect|Couldn't connect|Connection (refused|reset|closed|timed out)|timed out|i\/o timeout|no such host|unreachable|No route to host|hung up|early EOF|unexpected disconnect|RPC failed|Empty reply|returned error: (5\d\d|429|408)|Server Error|unable to access '[^']*': (?!The requested URL)|\.lock': File exists|cannot fork|Cannot allocate memory/i,
    'transient',
  ],
];

const DAMAGE =
  /^(fatal|error): .*(is corrupt|corrupt (loose|pack)|object file .* is empty|inflate: |unable to unpack|packfile .* (cannot be accessed|does not match|claims|too s)|index file .*(small|corrupt)|bad (index file )?signature|wrong index v\d|unable to read (sha1 file|tree|[\da-f]{40})|bad (tree )?object|invalid object|not point to a valid object|did not send all necessary|failed to unpack tree|not read (object )?[\da-f]{40}|not a valid (\S+ )?object|packed-refs|unable to parse (commit|object))/im;

export function showsDamage({ exitCode, stderr }: ProcessResult): boolean {
  return exitCode !== 0 && DAMAGE.test(stderr);
}

export function gitFailure(
  args: readonly string[],
  result: ProcessResult,
  env: Environment,
): OutsideCallError {
  const message = scrubCredentials(`${nameOf(args)} failed: ${causeIn(result)}`, env);
  const [, failure = 'refused', remedy] = KINDS.find(([words]) => words.test(result.stderr)) ?? [];
  // Git often hangs up after it has met the damage.
  if (failure !== 'credentials' && showsDamage(result)) return new DamageError(message);
  return new OutsideCallError(remedy ? `${message}; ${remedy}` : message, failure);
}

/** Git's first complaint, and what the server said. */
function causeIn({ stderr, exitCode }: ProcessResult): string {
  const lines = stderr.split(/[\r\n]+/).flatMap((line) => line.trim() || []);
  const own = lines.find((line) => /^(fatal|error):/.test(line)) ?? lines[0] ?? `exit ${exitCode}`;
  const server = lines.find(
    (line) => line !== own && /^(remote: \S|ERROR: |ssh: )|Permission denied/.test(line),
  );
  return `${own.replace(/^(fatal|error): /, '')}${server ? ` (${server})` : ''}`;
}

export function scrubCredentials(text: string, env: Environment): string {
  const withoutLogins = text.replace(/:\/\/[^\s/]{1,1000}@/g, '://***@');
  return forgeTokensIn(env).reduce((rest, token) => rest.replaceAll(token, '***'), withoutLogins);
}

export function nameOf(args: readonly string[]): string {
  return `git ${args.find((arg) => /^[a-z][a-z-]*$/.test(arg)) ?? ''}`.trim();
}
