import { type Forge, hashText, includesName, type StoredFormat, UsageError } from '@agent-loop/core/internal';
import { parseRemote } from '@agent-loop/github';
import { git } from '@agent-loop/runtime';
import * as z from 'zod';
import type { Context } from './context.ts';
import { requireCheckout, type Session } from './session.ts';

/** Somebody may push between our two questions, and the forge's API may lag behind its git. */
const PAUSES_MS = [0, 500, 1500];
const HOLDS_FOR_MS = 3_600_000;
const BRANCHES_COMPARED = 3;

const MATCH: StoredFormat<{ at: number }> = { version: 1, schema: z.object({ at: z.number() }) };

/** Before the first write. A match is remembered for an hour, since some commands start once for each step. */
export async function requireRightRepository(context: Context, session: Session): Promise<void> {
  const { root, originUrl, originAliases, pushUrls } = requireCheckout(session.checkout);
  const key = [
    'origins',
    root,
    hashText(JSON.stringify([session.apiUrl, session.repo, originUrl, originAliases, pushUrls])),
  ];
  const match = await context.store.read(key, MATCH);
  if (match && Math.abs(context.clock.now() - match.at) < HOLDS_FOR_MS) return;
  await compareWithOrigin(context, session);
  await context.store.write(key, MATCH, { at: context.clock.now() });
}

/** Throws unless `origin` is the repository that the forge names. Its address may be a path or an alias, so its commits decide. */
export async function compareWithOrigin(context: Context, { forge, repo, checkout }: Session): Promise<void> {
  const { root, originUrl, pushUrls = [] } = requireCheckout(checkout);
  const { name, defaultBranch } = await forge.repository();
  const { env, signal, clock } = context;

  async function findDifference(remote: string, address: string): Promise<string | null> {
    const listed = await git(['ls-remote', '--heads', '--', remote], { cwd: root, env, signal });
    const heads = new Map(
      [...listed.matchAll(/^(\w+)\trefs\/heads\/(.+)$/gm)].map(([, commit, branch = '']) => [branch, commit]),
    );
    const head = await forge.branchHead(defaultBranch);
    // A forge that shows files and no head does not show refs at all.
    if (head === null && (await forge.filesUnder('')).length > 0) return null;
    if (head !== (heads.get(defaultBranch) ?? null) || (head === null && heads.size > 0))
      return `their ${defaultBranch} branches differ`;
    const named = parseRemote(address)?.repo;
    return named === undefined || includesName([name, repo], named)
      ? null
      : findStrayBranch(forge, [...heads.keys()], defaultBranch);
  }

  // A push address that is no repository is how people switch pushing off.
  const pushedTo = pushUrls.filter((url) => /[/:]/.test(url) && url !== originUrl);
  for (const [remote, address] of [
    ['origin', originUrl ?? ''] as const,
    ...pushedTo.map((url) => [url, url] as const),
  ]) {
    let difference: string | null = null;
    for (const pauseMs of PAUSES_MS) {
      if (pauseMs > 0) await clock.sleep(pauseMs);
      difference = await findDifference(remote, address);
      if (difference === null) break;
    }
    if (difference === null) continue;
    const what = remote === 'origin' ? 'origin' : "origin's push address";
    throw new UsageError(
      `${what} is not the repository ${name}, as ${difference}: run this in a clone of ${name}, or correct \`repo\` or --repo`,
    );
  }
}

/** An address with another name is an old name or a fork, and a fork that is up to date has the same default branch. */
async function findStrayBranch(
  forge: Forge,
  branches: string[],
  defaultBranch: string,
): Promise<string | null> {
  const pulls = (await forge.openPulls()).filter(({ isFork }) => !isFork);
  const missing = pulls.find(({ branch }) => !branches.includes(branch));
  if (missing) return `it lacks the branch of #${missing.number}`;
  for (const branch of branches.filter((other) => other !== defaultBranch).slice(0, BRANCHES_COMPARED)) {
    if ((await forge.branchHead(branch)) === null) return `only origin has the branch ${branch}`;
  }
  return null;
}
