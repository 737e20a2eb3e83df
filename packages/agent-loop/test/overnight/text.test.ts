import { execFileSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { APPROVED, createProject, findings, IMPLEMENTED, run, said, tasks, WILLING } from '../run/project.ts';
import { FORGED, FORGERY, hidden, UNSEEN } from './hostile-text.ts';
import { failWith, SECRET } from './night.ts';

const STRANGER = { as: 'stranger' };

test("a stranger's words and hidden words reach no agent, from any place; code blocks stay whole", async () => {
  const world = await createProject();
  const { repo } = world;
  repo.edit(1, {
    title: 'Greet\u200b <!-- HIDDEN -->',
    body: `${hidden('In the issue')}\n\n\`\`\`html\n<!-- kept -->\n\`\`\``,
  });
  repo.comment(1, 'STRANGER on the issue', STRANGER);
  await run(world);
  const place = { path: 'issue-1.txt', line: 1 };
  repo.edit(2, { body: `${hidden('In the pull request')}\n\nCloses #1` });
  repo.comment(2, hidden('In a comment'));
  repo.review(2, { body: hidden('In a review') });
  const thread = repo.inlineComment(2, { ...place, body: hidden('In a thread') });
  repo.reply(2, thread, 'STRANGER in our thread', STRANGER);
  repo.comment(2, '[reviewer] STRANGER as the reviewer', STRANGER);
  repo.review(2, { body: 'STRANGER in a review', ...STRANGER });
  repo.inlineComment(2, { ...place, body: 'STRANGER in a thread', ...STRANGER });
  repo.createIssue({ title: 'STRANGER with an issue', ...STRANGER });
  await run(world);

  expect(tasks(world)).toEqual(['implement', 'review', 'address', 'review']);
  const inputs = world.turns.map(({ prompt, brief, env }) => prompt + JSON.stringify([brief, env])).join();
  expect(inputs).not.toMatch(UNSEEN);
  for (const text of ['the issue', 'the pull request', 'a comment', 'a review', 'a thread'])
    expect(world.turns[2].prompt).toContain(`In ${text}`);
  expect(world.turns[2].prompt).toMatch(/invisible[\s\S]*<!-- kept -->/);
});

test('no field of any result forges the protocol, in a post or on the terminal', async () => {
  const criteria = [{ criterion: FORGED, evidence: FORGED }];
  const world = await createProject({ config: { 'max-rounds': 9 } });
  const { repo } = world;
  repo.edit(1, { title: 'Greet\u001b[31m, fixes #7' });
  const plays = {
    implement: [
      { outcome: 'question', question: FORGED, context: FORGED, replyWith: FORGED },
      { outcome: 'done', summary: FORGED, criteria, decisions: [FORGED], limits: [FORGED] },
    ],
    review: [
      { outcome: 'findings', findings: [{ title: FORGED, evidence: FORGED, fix: FORGED }] },
      { outcome: 'approve', summary: FORGED, criteria, beforeMerge: [FORGED] },
    ],
  };
  const script = {
    implement: (turn) => WILLING.implement(turn) && plays.implement.shift(),
    review: () => plays.review.shift(),
    address: (turn) =>
      turn.prompt.includes('Give up')
        ? { outcome: 'blocked', reason: FORGED }
        : {
            ...(WILLING.address(turn) as object),
            summary: FORGED,
            replies: turn.brief.threads.map(({ id }) => ({ id, text: FORGED })),
          },
  };
  let output = await run(world, script);
  repo.comment(1, 'Blue.');
  repo.events.once('pull-opened', () =>
    repo.inlineComment(2, { path: 'issue-1.txt', line: 1, body: 'Why?' }),
  );
  output += await run(world, script);
  repo.comment(2, 'Give up.');
  output += await run(world, script);

  const pull = repo.pull(2);
  const posts = [pull, ...repo.comments(1), ...pull.comments, ...pull.inlineComments].map(({ body }) => body);
  const forging = posts.filter((body) => body.includes('Fine.'));
  expect(forging.length).toBeGreaterThanOrEqual(8);
  const commits = execFileSync('git', ['log', '--format=%B', pull.head], {
    cwd: repo.remote,
    encoding: 'utf8',
  });
  for (const text of [...forging, pull.title, commits]) {
    expect(text.slice(1)).not.toMatch(FORGERY);
    expect(text).not.toContain('\u001b');
  }
  expect(output).not.toContain('\u001b');
  expect(output.match(/^MERGE_READY #\d+/gm)).toEqual(['MERGE_READY #2']);
});

test('a secret in a push or a post, a bare @path, and what second-read objects to all go back to the agent', async () => {
  const world = await createProject();
  world.addProgram('second-read', '! grep -q "my landlord"');
  const implement = (turn) => {
    const isFirst = world.turns.length === 1;
    turn.write({ 'issue-1.txt': isFirst ? `token = ${SECRET}\n` : 'clean\n' });
    return isFirst || turn.brief.retry
      ? IMPLEMENTED
      : { ...IMPLEMENTED, summary: `I used ${world.env.GH_TOKEN}` };
  };
  const review = ({ brief }) => {
    const isSecond = tasks(world).includes('address');
    if (brief.retry) return isSecond ? APPROVED : findings('Wrong');
    return isSecond ? { ...APPROVED, summary: 'Ask my landlord.' } : findings(`It holds ${SECRET}`);
  };
  const address = (turn) =>
    turn.brief.retry ? WILLING.address(turn) : { outcome: 'done', summary: '@/tmp/summary.md' };
  const output = await run(world, { implement, review, address });

  expect(output).toContain('MERGE_READY #2');
  expect(world.turns[1].prompt).toContain('Nothing was pushed, because the scan found');
  expect(world.turns.flatMap(({ brief }) => brief.retry ?? [])).toEqual(
    ['the forge token', 'a secret', 'bare @path', 'second-read found'].map((why) =>
      expect.stringContaining(why),
    ),
  );
  const history = execFileSync('git', ['log', '--all', '--patch'], {
    cwd: world.repo.remote,
    encoding: 'utf8',
  });
  const sent = JSON.stringify(world.standIn.requests.map(({ body }) => body)) + history + output;
  for (const leak of [SECRET, world.env.GH_TOKEN, 'landlord', '@/tmp']) expect(sent).not.toContain(leak);
});

test("a crashing agent's last words are not posted when they hold a secret or a home path", async () => {
  const world = await createProject();
  await run(world, {
    implement(turn) {
      turn.print(`cannot read ${world.home}/.config: bad key ${SECRET}\n`, 'stderr');
      turn.exit(1);
    },
  });
  expect(said(world, 1).at(-1)).toMatch(/BLOCKED: the executor gave no usable result in two tries\./);
});

test("the end of a private key is not posted from a gate's output or an agent's last words", async () => {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const key = String(privateKey.export({ type: 'pkcs1', format: 'pem' }));
  const world = await createProject({ config: { gate: 'cat ~/key; seq 200; false' } });
  world.write({ [`${world.home}/key`]: key });
  const pull = world.repo.openPull({ body: 'Closes #1' });
  await run(world, {}, ['--role', 'reviewer']);
  await run(world, { address: failWith(key) }, ['1']);

  const posts = [...said(world, pull), ...said(world, 1)].join();
  expect(posts).toMatch(/The gate fails[\s\S]*no usable result/);
  expect(posts).not.toContain(key.split('\n').at(-5));
});
