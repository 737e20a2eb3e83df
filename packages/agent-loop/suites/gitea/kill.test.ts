// kill -9 at a sample of writes, and a restart. suites/kill covers every write, on the stand-in.
import { expect } from 'vitest';
import { runArgs, tasks } from '../../test/run/project.ts';
import { branchesOf } from './support/branches.ts';
import { claimsOn, FUSSY, ISSUE, markersOn, PACE, run } from './support/story.ts';
import { test } from './support/world.ts';

/** When it dies, and at the first request of which kind. A write that it dies before is lost. */
const POINTS: ['before' | 'after', string][] = [
  ['after', 'POST issues/1/comments'],
  ['before', 'POST git-receive-pack'],
  ['after', 'POST pulls'],
  ['after', 'POST pulls/2/reviews'],
];

for (const [when, write] of POINTS) {
  test(`kill -9 ${when} ${write} loses nothing and repeats nothing`, async ({ createWorld }) => {
    const world = await createWorld({ readsAs: 'operator' });
    const { repo, front, forge } = world;
    const machine = await world.machine();
    machine.git('remote', 'set-url', 'origin', `${front.url}/${repo.name}.git`);
    await repo.createIssue(ISSUE);
    let thread: number | undefined;
    const script = {
      async review(turn) {
        thread ??= await repo.inlineComment(2, {
          path: 'issue-1.txt',
          line: 1,
          body: 'Is this line needed?',
        });
        return FUSSY.review(turn);
      },
    };

    const doomed = machine.spawnCli(runArgs(world, script, '--until-idle', ...PACE));
    const disarm = front.intercept(async ({ method, path }, forward) => {
      if (`${method} ${path.replace(/^.*?\/widgets-[^/]+\//, '')}` !== write) return forward();
      disarm();
      if (when === 'after') await forward();
      await doomed.kill();
      return null;
    });
    expect((await doomed.done).exitCode, doomed.stdout + doomed.stderr).toBeNull();
    const output = await run(world, machine, script);

    expect(output).toContain('MERGE_READY #2');
    expect(tasks(world), output).toEqual(['implement', 'review', 'address', 'review']);
    const ids = (await markersOn(repo, 1, 2)).map(({ id }) => id);
    expect(ids).toEqual([...new Set(ids)]);
    expect((await forge.snapshot(2)).inlineComments.map(({ inReplyTo }) => inReplyTo)).toEqual([
      null,
      thread,
    ]);
    expect([await claimsOn(repo, 1), branchesOf(repo.name).size, (await forge.openPulls()).length]).toEqual([
      1, 2, 1,
    ]);
    expect(await forge.labels()).toEqual(['in-progress', 'needs-operator']);
  });
}
