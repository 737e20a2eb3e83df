// One issue from claim to merge: a finding, the operator's comments, two pushes, and the clearing up.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readMarker } from '@agent-loop/core/internal';
import { APPROVED, createProject, findings, tasks, WILLING } from '../../test/run/project.ts';
import type { World } from '../../test/support/world.ts';
import { sweep, type Telling } from './sweep.ts';

const PULL = 2;
const ARGS = ['run', '--until-idle', '--interval', '0.1'];

/** What the operator wrote, and has a right to see answered. */
type Remarks = { id: number; text: string }[];

await sweep({
  create: () => createProject({ keep: true }),
  play,
  canMove: true,
  kinds: [
    'POST issues/1/comments',
    'PATCH issues/comments/ID',
    'POST issues/1/labels',
    'turn',
    'push',
    'POST pulls',
    'POST issues/2/comments',
    'POST pulls/2/comments/ID/replies',
    'POST issues/2/labels',
    'DELETE issues/2/labels/needs-operator',
    'DELETE issues/1/labels/in-progress',
  ],
});

async function play(world: World, telling: Telling): Promise<void> {
  const { repo } = world;
  const { carryOn, check } = telling;
  const remarks: Remarks = [];
  const remark = (number: number, text: string) => remarks.push({ text, id: repo.comment(number, text) });
  remark(1, 'Keep it short.');
  const agent = world.agent((turn) => {
    const { task } = turn.brief;
    if (task === 'address' && turn.prompt.includes('It shouts')) turn.write({ 'quiet.txt': 'Quiet now\n' });
    if (task !== 'review') return WILLING[task](turn);
    if (existsSync(join(turn.workdir, 'quiet.txt'))) return APPROVED;
    const body = 'Is this line needed?';
    if (!remarks.some(({ text }) => text === body)) {
      remark(PULL, 'Say why, too.');
      remarks.push({ text: body, id: repo.inlineComment(PULL, { path: 'issue-1.txt', line: 1, body }) });
    }
    return findings('It shouts');
  });

  function whileDown(): void {
    if (repo.issue(1).state === 'open')
      remark(repo.pulls().length > 0 ? PULL : 1, 'Written while you were down.');
  }

  check((await carryOn(ARGS, agent, whileDown)).stdout, 'ready').toContain(`MERGE_READY #${PULL}`);
  if (telling.hasMoved()) {
    // The machine that died comes back with a journal that has been overtaken.
    const before = [world.turns.length, repo.pull(PULL).head];
    check((await telling.runAtHome(ARGS, agent)).stdout, 'still ready').toContain(`MERGE_READY #${PULL}`);
    check([world.turns.length, repo.pull(PULL).head], 'nothing is done again').toEqual(before);
  }
  repo.merge(PULL);
  await carryOn(ARGS, agent);
  checkOutcome(world, remarks, telling);
}

function checkOutcome(world: World, remarks: Remarks, { check, hasMoved }: Telling): void {
  const { repo } = world;
  const pull = repo.pull(PULL);
  check([...repo.state.branches.keys()].sort(), 'one branch').toEqual(['issue-1-greet-people', 'main']);
  check(repo.pulls(), 'one pull request').toHaveLength(1);
  check([repo.labels(1), repo.labels(PULL)], 'no label is left').toEqual([[], []]);

  const bodies = [pull, ...repo.comments(1), ...pull.comments, ...pull.inlineComments].map(
    ({ body }) => body,
  );
  const markers = bodies.flatMap((body) => readMarker(body)?.marker ?? []);
  const ofKind = (...kinds: string[]) => markers.filter(({ kind }) => kinds.includes(kind));
  const verdicts = ofKind('findings', 'approve');
  const answers = ofKind('pull', 'summary', 'reply').flatMap((marker) => marker.answers ?? []);
  const unique = (all: unknown[], what: string) => check(all, what).toEqual([...new Set(all)]);
  unique(
    markers.map(({ id }) => id),
    'no post twice',
  );
  unique(
    verdicts.map(({ head }) => head),
    'one verdict a head',
  );
  // The issue's own text is named by every answer, to show which wording it saw.
  unique(
    answers.filter((key) => !key.startsWith('text:')),
    'nothing answered twice',
  );
  const claims = repo.comments(1).filter(({ body }) => body.includes('Claimed by'));
  check(claims, 'one claim').toHaveLength(1);

  const prompts = world.turns.filter(({ brief }) => brief.role === 'executor').map(({ prompt }) => prompt);
  for (const { id, text } of remarks) {
    check(
      prompts.some((prompt) => prompt.includes(text)),
      `an executor saw "${text}"`,
    ).toBe(true);
    // What was said before the claim is part of the issue.
    if (id < claims[0].id) continue;
    check(
      answers.some((key) => key.includes(`:${id}@`)),
      `"${text}" is answered`,
    ).toBe(true);
  }

  const delivered = ofKind('pull', 'summary').length + verdicts.length;
  check(world.turns.length - delivered, `turns paid for in vain: ${tasks(world)}`).toBeLessThanOrEqual(
    hasMoved() ? 1 : 0,
  );
}
