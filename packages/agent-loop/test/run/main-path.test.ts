import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { APPROVED, createProject, findings, IMPLEMENTED, run, said, tasks, WILLING } from './project.ts';

test('an issue in a project that needs an install and a .env becomes a ready pull request', async () => {
  const world = await createProject({
    files: {
      '.gitignore': '.env\nvendor/\n',
      'package-lock.json': '{"v":1}\n',
      'docs/style.md': 'Use short names.\n',
    },
    config: {
      install: 'mkdir -p vendor && cp package-lock.json vendor/installed',
      'copy-files': '.env',
      'quality-gates': 'grep -q local .env && test "$(cat vendor/installed)" = "$(cat package-lock.json)"',
      rules: 'docs/',
    },
  });
  world.write({ '.env': 'MODE=local\n', 'mine.txt': 'uncommitted\n' });
  const before = [
    world.git('status', '--short'),
    world.git('rev-parse', 'HEAD'),
    world.git('branch'),
    world.repo.head(),
  ];

  const output = await run(world, {
    implement(turn) {
      expect(turn.read('.env')).toBe('MODE=local\n');
      expect(turn.prompt).toContain('Use short names.');
      turn.write({ 'package-lock.json': '{"v":2}\n' });
      return WILLING.implement(turn);
    },
    review(turn) {
      expect([turn.read('.env'), turn.read('vendor/installed')]).toEqual(['MODE=local\n', '{"v":2}\n']);
      turn.write({ 'probe.txt': 'thrown away\n' });
      return { ...APPROVED, beforeMerge: ['It greets — open the page; expect a greeting'] };
    },
  });

  const pull = world.repo.pull(2);
  expect(output).toMatch(/^MERGE_READY #2 /m);
  expect(tasks(world)).toEqual(['implement', 'review']);
  expect(said(world, 1)).toEqual(['[executor] Claimed by clone']);
  expect([world.repo.labels(1), pull.labels, pull.state]).toEqual([
    ['in-progress'],
    ['needs-operator'],
    'open',
  ]);
  expect(pull.branch).toBe('issue-1-greet-people');
  expect(pull.body).toContain('| It greets | greet.test.js::greets |');
  expect(pull.body).toContain('\nCloses #1\n');
  expect(said(world, 2)).toEqual([
    expect.stringMatching(
      `^\\[reviewer\\] LGTM — ${pull.head.slice(0, 7)} against #1[^]*\nBefore you merge: It greets`,
    ),
  ]);
  expect(
    ['issue-1.txt', '.env', 'probe.txt', 'vendor/installed'].map((path) => world.repo.file(path, 2)),
  ).toEqual(['done\n', null, null, null]);
  expect([
    world.git('status', '--short'),
    world.git('rev-parse', 'HEAD'),
    world.git('branch'),
    world.repo.head(),
  ]).toEqual(before);

  // A restart reviews nothing twice, and a merge clears up.
  expect(await run(world)).toMatch(/^MERGE_READY #2 /m);
  world.repo.merge(2);
  await run(world);
  expect(tasks(world)).toHaveLength(2);
  expect([world.repo.labels(1), world.repo.labels(2)]).toEqual([[], []]);
  expect(world.turns.map((turn) => existsSync(turn.workdir))).toEqual([false, false]);
});

test('each step can be a new process, and each role can have a machine of its own', async () => {
  const world = await createProject({ config: { 'qa-gate': 'on' } });
  const machines = { executor: world, qa: world.machine(), reviewer: world.machine() };
  const verdicts = [findings('It shouts', 'It has no test'), APPROVED];
  const steps = ['reviewer', 'executor', 'reviewer', 'qa', 'reviewer', 'executor', 'qa', 'reviewer'];
  const taken: string[][] = [];
  let output = '';
  for (const role of steps) {
    const count = world.turns.length;
    expect(output).not.toContain('MERGE_READY');
    output = await run(world, { review: () => verdicts.shift() }, ['--role', role], machines[role]);
    taken.push(tasks(world).slice(count));
  }

  expect(taken).toEqual([[], ['implement'], [], ['qa'], ['review'], ['address'], ['qa'], ['review']]);
  expect(output).toContain('MERGE_READY #2');
  expect(said(world, 2)[1]).toMatch(/1\. \*\*It shouts\*\*[\s\S]*2\. \*\*It has no test\*\*/);
  expect(world.turns[3].prompt).toMatch(/## Open: findings by the reviewer\n[^#]*#1[^#]*It shouts/);
});

test('a failed gate goes back to the agent with its output, and nothing is pushed until it passes', async () => {
  const world = await createProject({
    config: {
      'pre-gate': 'test ! -f bad || { echo "bad is there"; exit 1; }',
      gate: 'test ! -f probe && echo "3 checks passed"',
    },
  });
  await run(world, {
    implement(turn) {
      expect(world.repo.head('issue-1-greet-people')).toBeNull();
      turn.write({ bad: turn.prompt.includes('\nbad is there') ? null : 'x', good: 'x' });
      return IMPLEMENTED;
    },
    review(turn) {
      turn.write({ probe: 'x' });
      return APPROVED;
    },
  });

  expect(tasks(world)).toEqual(['implement', 'implement', 'review']);
  expect(said(world, 2)[0]).toContain(`\nGate on ${world.repo.pull(2).head.slice(0, 7)}: 3 checks passed`);
  expect(world.repo.labels(2)).toEqual(['needs-operator']);
});

test('a gate that keeps failing parks the issue', async () => {
  const world = await createProject({ config: { 'quality-gates': 'test ! -f issue-1.txt' } });
  await run(world);

  expect(tasks(world)).toEqual(['implement', 'implement', 'implement']);
  expect(world.repo.pulls()).toEqual([]);
  expect(said(world, 1).at(-1)).toMatch(/^\[executor\] BLOCKED: .*quality-gates failed/);
});

test("a missing gate quote on somebody else's approval costs no turn", async () => {
  const world = await createProject({ config: { gate: 'echo fine' } });
  const pull = world.repo.openPull({ body: 'Closes #1' });
  world.repo.comment(
    pull,
    `[reviewer] LGTM — ${world.repo.pull(pull).head.slice(0, 7)}\nBefore you merge: look at it`,
  );

  expect(await run(world)).toContain(`MERGE_READY #${pull}`);
  expect(tasks(world)).toEqual([]);
  expect(said(world, pull).at(-1)).toMatch(/Gate on \w+: fine\n\nBefore you merge: look at it$/);
});

test('gates that fail on the default branch stop the claim, unless the issue is named', async () => {
  const world = await createProject({ config: { 'quality-gates': 'test -f issue-1.txt' } });
  expect(await run(world)).toContain('quality-gates failed with exit 1 on main');
  expect([world.repo.comments(1), world.repo.labels(1), tasks(world)]).toEqual([[], [], []]);

  expect(await run(world, {}, ['1'])).toContain('MERGE_READY #2');
});

test('a verdict on a head that has moved is discarded', async () => {
  const world = await createProject();
  let moved = '';
  await run(world, {
    review() {
      moved ||= world.repo.pushToPull(2, { 'late.txt': 'x' });
      return APPROVED;
    },
  });

  expect(tasks(world)).toEqual(['implement', 'review', 'review']);
  expect(said(world, 2)).toEqual([expect.stringContaining(`LGTM — ${moved.slice(0, 7)}`)]);
});

test('criteria that the executor derived are marked, and a weakened test is flagged', async () => {
  const world = await createProject({ files: { 'a.test.js': "test('adds', () => {});\n" } });
  world.repo.edit(1, { body: 'Make it nicer.' });
  const output = await run(world, {
    implement(turn) {
      turn.write({ 'a.test.js': "test.skip('adds', () => {});\n" });
      return IMPLEMENTED;
    },
  });

  expect(world.repo.pull(2).body).toContain('the executor derived these');
  for (const text of [world.turns[1].prompt, said(world, 2)[0], output])
    expect(text).toContain('skips test: a.test.js');
});

test('with a logged-in HOME, neither a turn nor a gate can get a token or push', async () => {
  const attempt =
    '! gh auth token && ! git push origin HEAD:refs/heads/stolen && test -z "$GH_TOKEN$GITHUB_TOKEN"';
  const world = await createProject({ config: { 'quality-gates': attempt } });
  writeFileSync(join(world.home, 'hosts.yml'), world.env.GH_TOKEN);
  world.addProgram('gh', 'cat "$(printenv GH_CONFIG_DIR || echo "$HOME")/hosts.yml"');
  const agent = `${attempt} && echo x > work.txt && echo '${JSON.stringify(IMPLEMENTED)}' > "$AGENT_LOOP_RESULT"`;
  await world.cli(['run', '--until-idle', '--role', 'executor', '--agent-command', agent], {
    env: { GH_TOKEN: undefined },
  });

  expect(world.repo.file('work.txt', 2)).toBe('x\n');
  expect(world.repo.head('stolen')).toBeNull();
});
