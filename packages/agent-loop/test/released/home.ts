// The files that a release's built command leaves on a machine, with names in place of its paths and its head.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { createBranch, fixing, found, OVERFLOW, RACE } from '../greploop/branch.ts';
import { runArgs } from '../run/project.ts';
import { writeFiles } from '../support/files.ts';
import { fixture } from './recordings.ts';

const TIME = /(?<![\da-f])1[789]\d{11}(?![\da-f])/g;
const KEPT = /^(home\/\.agent-loop\/(store\/|turns\/[^/]+\.json)|clone\/\.agent-loop\/session$)/;

/** A branch for greploop, issue #1, and pull request #2 with a comment. */
export async function createSite(reviews, options = {}) {
  const site = await createBranch(reviews, { ...options, config: { 'ci-grace': '0s', ...options.config } });
  site.env.GH_TOKEN = site.standIn.tokenOf('operator');
  site.repo.createIssue({ title: 'Greet people', body: '- It greets' });
  site.repo.comment(site.repo.openPull(), 'Why?');
  return site;
}

function namesOf(site): [string, string][] {
  const machine = dirname(site.dir);
  const escaped = machine.replace(/[^a-z0-9-]/g, (character) => `_${character.charCodeAt(0).toString(16)}_`);
  return [
    ['{machine}', machine],
    ['{escaped-machine}', escaped],
    ['{head}', site.git('rev-parse', 'HEAD')],
    ['{pull-head}', site.repo.pull(2).head],
    ['{comment}', `comment:${site.repo.comments(2)[0].id}@`],
    ['{api}', site.standIn.url],
  ];
}

export async function recordHome(program: string) {
  const site = await createSite([found(OVERFLOW), found(RACE)], { keep: true });
  const env = { ...site.env, AGENT_LOOP_NOTIFY_COMMAND: 'true' };
  for (const args of [
    site.args(fixing(), '--max-reviews', '2'),
    runArgs(site, {}, '--until-idle', '1'),
    ['pr-poll', '--pr', '2'],
    ['pr-watch'],
    ['session', '--start', 'first'],
  ])
    await once(
      spawn(process.execPath, [program, ...args], { cwd: site.dir, env, stdio: 'inherit' }),
      'close',
    );

  const machine = dirname(site.dir);
  const files = readdirSync(machine, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(machine, join(entry.parentPath, entry.name)))
    .filter((path) => KEPT.test(path))
    .map((path) => [path, JSON.parse(readFileSync(join(machine, path), 'utf8'))]);
  const text = JSON.stringify({ at: Date.now(), files: Object.fromEntries(files) });
  const named = namesOf(site).reduce((rest, [name, value]) => rest.replaceAll(value, name), text);
  site.greptile.close();
  await site.close();
  return JSON.parse(named);
}

/** Puts the recorded files on this machine, as if they had been written a moment ago. */
export function restoreHome(site) {
  const text = readFileSync(fixture('home.json'), 'utf8');
  const age = Date.now() - JSON.parse(text).at;
  const recent = text.replace(TIME, (time) => String(Number(time) + age));
  const { files } = JSON.parse(
    namesOf(site).reduce((rest, [name, value]) => rest.replaceAll(name, value), recent),
  );
  const texts = Object.entries(files).map(([path, json]) => [path, JSON.stringify(json)]);
  writeFiles(dirname(site.dir), { ...Object.fromEntries(texts), 'clone/.agent-loop/.gitignore': '*\n' });
  return Object.values(files);
}
