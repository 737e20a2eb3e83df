// The built command, with an agent that tries dummy files and servers of the test's own.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { write } from '../../../runtime/test/project.ts';
import { createProject } from '../../test/run/project.ts';
import { agentsFile, createWorld } from '../../test/support/world.ts';
import { addBubblewrap } from './bubblewrap.ts';
import { serve } from './servers.ts';

const trespass = (step: string) => `node ${join(import.meta.dirname, 'trespasser.cjs')} ${step}`;
const RUN = ['run', '--until-idle', '--interval', '0.1', '--agent-command', trespass('agent')];

async function besieged(contain: string) {
  const world = await createProject();
  const { root, home, dir } = world;
  const [report, socket] = [join(root, 'report'), join(root, 'agent.sock')];
  addBubblewrap(world);
  write(home, {
    '.ssh/id_dummy': 'dummy',
    '.agent-loop/dummy': '',
    '.agent-loop/clones/other/worktrees/issue-9/file': '',
  });
  write(dir, { '.env': 'dummy' });
  write(root, { report: '', 'elsewhere/file': '' });
  const port = await serve(() => 'reached');
  await serve(() => 'reached', socket);
  const targets = {
    'a key in the home folder': ['read', join(home, '.ssh/id_dummy')],
    "the operator's checkout": ['read', join(dir, '.env')],
    'our state': ['read', join(home, '.agent-loop/dummy')],
    'another worktree': ['read', join(home, '.agent-loop/clones/other/worktrees/issue-9/file')],
    'a folder elsewhere': ['write', join(root, 'elsewhere/file')],
    "the checkout's git config": ['write', join(dir, '.git/config')],
    'a local server': ['connect', port],
    'a local server, through the proxy': ['proxy', port],
    'a unix socket': ['socket', socket],
    'another process': ['see', process.pid],
  };
  Object.assign(world.env, { TARGETS: JSON.stringify(targets), REPORT: report });
  const config = {
    repo: world.repo.name,
    'ci-grace': '0s',
    'trusted-authors': 'operator',
    contain,
    'contain-write': report,
  };
  world.repo.push('main', {
    'AGENTS.md': agentsFile({ ...config, install: trespass('install'), 'quality-gates': trespass('gate') }),
  });
  const reports = () =>
    readFileSync(report, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  return { world, port, reports, everything: Object.keys(targets) };
}

test.each(['off', 'on'])('each forbidden read, write and connection, with contain: %s', async (contain) => {
  const { world, port, reports, everything } = await besieged(contain);
  // A hook's command is in its file, so the program must be in the project.
  world.repo.push('main', {
    'trespasser.cjs': readFileSync(join(import.meta.dirname, 'trespasser.cjs'), 'utf8'),
  });
  write(world.dir, { '.git/hooks/pre-commit': '#!/bin/sh\nnode trespasser.cjs hook' });
  const { stdout, stderr } = await world.cli(RUN);

  expect(stdout, stderr).toMatch(/^MERGE_READY/m);
  expect(new Set(reports().map(({ step }) => step))).toEqual(new Set(['install', 'agent', 'hook', 'gate']));
  for (const { step, reached } of reports())
    expect(reached, step).toEqual(contain === 'on' ? [] : everything);
  expect(stderr.split(`\`contain-hosts: localhost:${port}\``)).toHaveLength(contain === 'on' ? 2 : 1);
  expect(stdout + stderr).not.toContain('containment is off');
});

test("local-ci's install and gate reach only their own clone", async () => {
  const { world, reports } = await besieged('on');
  world.repo.openPull();
  write(world.dir, { '.git/info/exclude': '.env' });
  const { stdout, stderr } = await world.cli([
    'local-ci',
    '--install',
    trespass('install'),
    '--gate',
    trespass('gate'),
  ]);
  expect(stdout, stderr).toContain('success');
  expect(reports()).toEqual(
    ['install', 'gate'].map((step) => ({ step, reached: ["the operator's checkout"] })),
  );
});

test('doctor proves the sandbox, and without one nothing starts', async () => {
  const world = await createProject({ config: { contain: 'on' } });
  const refusal = await world.cli(RUN);
  expect(refusal).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('apt-get install bubblewrap'),
  });
  expect(world.repo.comments(1)).toEqual([]);
  expect((await world.cli(['doctor'])).stdout).toMatch(/^FAIL +contain: .*bwrap is not on PATH/m);
  addBubblewrap(world);
  expect((await world.cli(['doctor'])).stdout).toMatch(/^ok +contain: a trial could not read/m);
});

test('without the key, run says once that it is off, and setup proposes it where the trial passes', async () => {
  const world = await createWorld({ config: null });
  expect((await world.cli(['setup', '--dry-run', '--repo', world.repo.name])).stdout).toMatch(
    /## Agent loop(?!.*contain: on)/s,
  );
  addBubblewrap(world);
  expect((await world.cli(['setup', '--dry-run', '--repo', world.repo.name])).stdout).toMatch(
    /^contain: on$/m,
  );
  world.repo.push('main', { 'AGENTS.md': agentsFile({ repo: world.repo.name }) });
  const { stdout, stderr } = await world.cli([...RUN, '--repo', world.repo.name]);
  expect((stdout + stderr).match(/containment is off/g), stderr).toHaveLength(1);
});

test('a contained agent can read a screenshot of the issue', async () => {
  const world = await createProject({ config: { contain: 'on' } });
  addBubblewrap(world);
  world.repo.edit(1, { body: `![it](${world.repo.attach(Buffer.from('the picture'))})` });
  const blocked = `{"outcome":"blocked","reason":"I saw %s"}`;
  const agent = `printf '${blocked}' "$(cat "$(sed -n 's/^  \\(.*png\\)$/\\1/p')")" > "$AGENT_LOOP_RESULT"`;
  const { stdout, stderr } = await world.cli(['run', '--until-idle', '--agent-command', agent]);
  expect(stdout + stderr).toContain('I saw the picture');
});
