import type { Pull, PullSnapshot } from '../../model/snapshot.ts';
import type { Forge } from '../../ports/forge.ts';
import type { Config } from '../../rules/config/config.ts';
import { readConversation } from '../../rules/protocol/conversation.ts';
import { includesName, mayCheckOut } from '../../rules/protocol/trust.ts';
import type { Assessment } from '../../rules/readiness/assess.ts';
import { hasGates, isFollowed, postedTrials } from '../../rules/readiness/base/trials.ts';
import type { Job } from '../job.ts';
import type { Journal } from '../journal.ts';
import { ourOtherPulls } from '../our-pulls.ts';
import { ownershipOf } from '../ownership.ts';
import { asksForUpdate, needsUpdate } from './base-need.ts';

/** Beyond these, the worst that can happen is a run of CI too many. */
const MAX_READ_IN_LINE = 20;
const SETTLED_BY_CODE = ['proof-missing', 'base-untested'];

/** Adds where the base stands, if a decision can rest on that. Otherwise it costs no request. */
export async function withBase(forge: Forge, snapshot: PullSnapshot, config: Config): Promise<PullSnapshot> {
  const { pull, mergeState, branchRules } = snapshot;
  if (pull.state !== 'open' || !mayCheckOut(pull, config) || snapshot.behindBy === 0) return snapshot;
  const facts = { snapshot, config, conversation: readConversation(snapshot, config) };
  const mustBeUpToDate = mergeState === 'behind' || branchRules?.mustBeUpToDate;
  if (!(mustBeUpToDate || hasGates(facts)) || !isFollowed(facts)) return snapshot;
  const baseHead = await forge.branchHead(pull.base);
  if (baseHead === null) return snapshot;
  const isTried = postedTrials(facts.conversation).some(
    ({ commit, post }) => commit === baseHead && post.commit === pull.head,
  );
  if (isTried || snapshot.behindBy !== undefined) return { ...snapshot, baseHead };
  return { ...snapshot, baseHead, behindBy: await forge.commitsBehind(pull.head, pull.base) };
}

/** The oldest pull request that is to be merged before this one: it is up to date already, or older and waits too. */
export async function readAhead(forge: Forge, job: Job, journal: Journal): Promise<number | undefined> {
  const { open, config, run } = job;
  if (!open || journal.turn?.brief || journal.turn?.shipment) return undefined;
  if (!needsUpdate(job) || ownershipOf(job).kind !== 'ours') return undefined;
  const { number, base } = open.snapshot.pull;
  const mayBeInLine = (pull: Pull): boolean =>
    pull.base === base && !pull.isDraft && !includesName(pull.labels, config.blockedLabel);
  const others = ourOtherPulls(await forge.openPulls(), job).filter(mayBeInLine);
  for (const other of others.slice(0, MAX_READ_IN_LINE)) {
    const snapshot = await forge.snapshot(other.number);
    if (snapshot === null || (other.number > number && !isUpToDate(snapshot))) continue;
    if (isInLine(run.assess(snapshot, { kind: 'read', config }, {}))) return other.number;
  }
  return undefined;
}

function isUpToDate({ behindBy, mergeState }: PullSnapshot): boolean {
  return behindBy === undefined ? mergeState === 'clear' : behindBy === 0;
}

/** It gets to be ready with no agent and no person. */
function isInLine({ reasons }: Assessment): boolean {
  return reasons.every(
    (reason) => asksForUpdate(reason) || reason.owner === 'wait' || SETTLED_BY_CODE.includes(reason.code),
  );
}
