// Each of Gitea's git hooks starts the whole program, which would be most of the suite's time. So people's commits
// are written into its repositories, and reported as its hook reports them. The command's own pushes are ordinary.
import { execFileSync } from 'node:child_process';
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import type { Files } from '@agent-loop/stand-in';
import { server } from './accounts.ts';

const NO_COMMIT = '0'.repeat(40);

export interface Push {
  /** `owner/repo`. */
  repo: string;
  branch: string;
  files: Files;
  /** Replaces the branch with one commit on `main`. */
  force?: boolean;
  date?: number;
}

export function gitIn(repo: string, args: string[], input?: string): string {
  const cwd = join(server.repositories, `${repo}.git`);
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  return execFileSync('git', args, { ...server.owner, cwd, env, input, encoding: 'utf8' }).trim();
}

export function branchesOf(repo: string): Map<string, string> {
  const lines = gitIn(repo, ['for-each-ref', '--format=%(refname:lstrip=2) %(objectname)', 'refs/heads']);
  return new Map(lines.split('\n').map((line) => line.split(' ')));
}

/** Resolves to the commit. A new branch starts from `main`. */
export async function pushCommit({ repo, branch, files, force, date = Date.now() }: Push): Promise<string> {
  const heads = branchesOf(repo);
  const parent = (force ? undefined : heads.get(branch)) ?? heads.get('main');
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}`;
  const script = [
    `commit refs/heads/${branch}\nmark :1`,
    `committer operator <operator@example.invalid> ${Math.floor(date / 1000)} +0000`,
    data(`Change ${branch}`),
    ...(parent ? [`from ${parent}`] : []),
    ...Object.entries(files).map(([path, text]) =>
      text === null ? `D ${path}` : `M 644 inline ${path}\n${data(text)}`,
    ),
    '\nget-mark :1\n',
  ];
  const commit = gitIn(repo, ['fast-import', '--quiet', '--force'], script.join('\n'));

  const refs = {
    OldCommitIDs: [heads.get(branch) ?? NO_COMMIT],
    NewCommitIDs: [commit],
    RefFullNames: [`refs/heads/${branch}`],
  };
  const response = await fetch(`${server.url}/api/internal/hook/post-receive/${repo}`, {
    method: 'POST',
    headers: { 'x-gitea-internal-auth': `Bearer ${server.hookToken}`, 'content-type': 'application/json' },
    body: JSON.stringify({ ...refs, UserID: 1, UserName: 'stagehand' }),
  });
  const answer = await response.text();
  if (!response.ok) throw new Error(`Gitea did not take the push in: ${response.status} ${answer}`);
  return commit;
}

/** For a step in which the server pushes to itself, which its hooks ignore. */
export async function withoutHooks<Value>(repo: string, step: () => Promise<Value>): Promise<Value> {
  const hooks = join(server.repositories, `${repo}.git`, 'hooks');
  renameSync(hooks, `${hooks}.off`);
  try {
    return await step();
  } finally {
    renameSync(`${hooks}.off`, hooks);
  }
}
