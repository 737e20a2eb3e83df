// A command is run only from our own journal, or from a post by the token's own login that was never edited.
import type { JudgedCheck, ProofRecord, TriedRepro } from '../../model/proof.ts';
import type { Forge } from '../../ports/forge.ts';
import {
  firstCriteria,
  hasHadChecks,
  type ProofFacts,
  postedProofs,
  reprosIn,
} from '../../rules/proof/record.ts';
import { unproven } from '../../rules/proof/verdict.ts';
import type { Post } from '../../rules/protocol/post.ts';
import type { Job } from '../job.ts';
import type { AtWork } from '../step.ts';

/** What the next proof starts from. */
type EarlierProof = Pick<ProofRecord, 'checks' | 'flags' | 'lacksCommands'>;

export function factsOf({ open, config }: Job): ProofFacts | null {
  return open && { snapshot: open.snapshot, conversation: open.conversation, config };
}

/** Asked for only where a post holds commands, so that a job with none costs no request. */
export async function readViewer(forge: Forge, { conversation }: Job): Promise<string | null> {
  return conversation?.markers.some(({ proof, repros }) => proof ?? repros) ? forge.viewer() : null;
}

export function isOurs({ viewer }: Job, { login }: Post): boolean {
  return viewer?.toLowerCase() === login.toLowerCase();
}

/** Null while the job has had no check. A command from any other source is taken off its criterion. */
export function earlierProof({ job, journal: { proof }, turn }: AtWork): EarlierProof | null {
  // Checks that kept a commit from being pushed matter only to the executor's next try.
  const wasNotPushed = !proof?.isPosted && proof?.record.checks.some(({ verdict }) => verdict === 'refuted');
  const isTrying = turn.role === 'executor' && turn.task !== 'prove';
  const kept = proof?.branch === turn.branch && (isTrying || !wasNotPushed) ? proof : undefined;
  const facts = factsOf(job);
  if (kept && (!kept.isPosted || facts === null)) return kept.record;
  if (facts === null || !(kept || hasHadChecks(facts))) return null;

  const posted = postedProofs(facts.conversation);
  const newest = posted.at(-1)?.record ?? kept?.record ?? posted.findLast(({ record }) => record)?.record;
  if (!newest) return { checks: firstCriteria(facts.conversation), flags: [], lacksCommands: true };
  const own = [kept?.record, ...posted.map(({ post, record }) => (isOurs(job, post) ? record : null))];
  const known = new Set(own.flatMap((record) => record?.checks.map(({ command }) => command) ?? []));
  const isKnown = ({ command }: JudgedCheck): boolean => command === null || known.has(command);
  const isBehind = !kept && posted.at(-1)?.record === null;
  return {
    checks: newest.checks.map((check) => (isKnown(check) ? check : unproven(check.criterion))),
    flags: newest.flags,
    lacksCommands: newest.lacksCommands || isBehind || !newest.checks.every(isKnown),
  };
}

/** The repros of these findings that failed when they were posted, and that we may run. */
export function runnableRepros(
  job: Job,
  posts: readonly Post[],
): (TriedRepro & { repro: NonNullable<TriedRepro['repro']> })[] {
  if (job.config.proof === 'off') return [];
  const tried = posts.filter((post) => post.kind === 'findings' && isOurs(job, post)).flatMap(reprosIn);
  const runnable = tried.flatMap(({ repro, ...rest }) =>
    repro && rest.outcome === 'fails' ? { ...rest, repro } : [],
  );
  return [...new Map(runnable.map((each) => [JSON.stringify(each.repro), each])).values()];
}
