// Histories in which an issue is planned, split, found to need no change, or an outsider's.
import { approvalPost, type Brief, findApprovable } from '@agent-loop/core/internal';
import { MINUTE, SECOND } from './timeline.ts';
import { OUTSIDERS_WORDS } from './truth.ts';
import type { World } from './world.ts';

const ISSUE = 1;
const BODY = '- It works';

/** The kinds of approval that the operator has given in each history. */
const given = new WeakMap<World, Set<string>>();

export function openProposedIssue(world: World): void {
  const { repo, dice, truth, timeline } = world;
  const as = dice.oneOf(['operator', 'outsider']);
  repo.createIssue({ title: 'Work', body: BODY, as });
  if (dice.chance(0.6)) repo.addLabel(ISSUE, 'plan-first');
  if (as === 'operator') truth.issues.set(ISSUE, null);
  given.set(world, new Set());
  world.did(as, `opens #${ISSUE}`);
  world.watchers.push(() => noteParts(world));
  const visit = async (): Promise<void> => {
    await answer(world);
    if (as === 'outsider') reword(world);
    timeline.after(dice.between(5 * SECOND, MINUTE), visit);
  };
  timeline.after(dice.between(0, MINUTE), visit);
}

/** What an executor hands in instead of code, if anything. */
export function proposalFor(world: World, { task, issue, id }: Brief): object | null {
  const { dice, repo } = world;
  const approvals = given.get(world);
  if (approvals === undefined || (task !== 'plan' && task !== 'implement')) return null;
  if (issue !== ISSUE && task === 'plan') world.violate('unapproved', `the part #${issue} is planned`);
  if (task === 'plan') return { outcome: 'planned', plan: `As in ${id}.` };
  if (issue !== ISSUE) return null;
  if (repo.labels(ISSUE).includes('plan-first') && !approvals.has('plan'))
    world.violate('unapproved', `#${ISSUE} is implemented without an approved plan`);
  if (dice.chance(0.2)) return { outcome: 'no-change', summary: 'It works already.' };
  const issues = [
    { title: 'Second', body: BODY, dependsOn: [1] },
    { title: 'First', body: BODY },
  ];
  return dice.chance(0.6) ? { outcome: 'split', summary: 'It is large.', issues } : null;
}

async function answer(world: World): Promise<void> {
  const { repo, dice, truth, config } = world;
  const issue = await repo.forge().issue(ISSUE);
  if (issue?.issue.state !== 'open') return;
  const approvable = findApprovable({ issue, snapshot: null, config });
  const last = issue.comments.at(-1);
  if (last?.body.includes('Nothing to change') || (approvable && !world.isCalm && dice.chance(0.2))) {
    repo.comment(ISSUE, 'Try another way.');
    return world.did('operator', `replies on #${ISSUE}`);
  }
  if (approvable === null || approvable.text.includes(OUTSIDERS_WORDS)) return;
  const isTyped = !world.isCalm && dice.chance(0.5);
  repo.comment(ISSUE, isTyped ? 'agent-loop approve' : approvalPost(approvable, last?.id ?? 0));
  given.get(world)?.add(approvable.kind);
  if (!truth.issues.has(ISSUE)) truth.issues.set(ISSUE, null);
  world.did('operator', `approves the ${approvable.kind} of #${ISSUE}${isTyped ? ' in a comment' : ''}`);
}

/** The outsider slips words into the issue just after an approval, and later takes them out again. */
function reword(world: World): void {
  const { repo, dice, timeline } = world;
  const { body, state } = repo.state.record(ISSUE).item;
  const isSpoilt = body.includes(OUTSIDERS_WORDS);
  if (state !== 'open' || (!isSpoilt && (world.isCalm || !dice.chance(0.15)))) return;
  timeline.after(dice.between(SECOND, 4 * SECOND), () => {
    repo.edit(ISSUE, { body: `${BODY} ${isSpoilt ? timeline.now() : OUTSIDERS_WORDS}` });
    world.did('outsider', `edits #${ISSUE}`);
  });
}

function noteParts(world: World): void {
  const { repo, truth } = world;
  const parts = repo.state.records.map(({ item }) => item).filter(({ body }) => body.includes('Part of #'));
  if (parts.length > 0 && !given.get(world)?.has('split')) world.violate('unapproved', 'a part was created');
  if (new Set(parts.map(({ title }) => title)).size < parts.length)
    world.violate('two-parts', 'a part was created twice');
  for (const [place, { number }] of parts.entries()) {
    truth.issues.set(number, parts[place - 1]?.number ?? null);
    truth.issues.set(ISSUE, number);
  }
}
