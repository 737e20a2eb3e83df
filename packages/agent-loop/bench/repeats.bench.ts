// How often a gate runs on one tree, and an install in one worktree, on the way from an issue to MERGE_READY
// and through one comment that changes nothing. The project has no CI, so `gate` stands in for it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { agentsFile } from '../test/support/world.ts';
import { judge, withWorld } from './measure.ts';

const CRITERIA = '"criteria":[{"criterion":"It greets","evidence":"greeting.txt"}]';
const AGENT = `grep -q '"task": *"review"' "$AGENT_LOOP_BRIEF" && outcome=approve || { outcome=done; echo Hello > greeting.txt; }
echo '{"outcome":"'$outcome'","summary":"It greets.",${CRITERIA}}' > "$AGENT_LOOP_RESULT"`;

await withWorld({ files: { 'package-lock.json': '{}\n' } }, async (world) => {
  const { repo, root } = world;
  const gate = `git rev-parse 'HEAD^{tree}' >> ${root}/gates`;
  const install = `pwd >> ${root}/installs; mkdir -p node_modules; echo >> package-lock.json`;
  const config = { repo: repo.name, 'ci-grace': '0s', install, 'quality-gates': gate, gate };
  repo.push('main', { 'AGENTS.md': agentsFile(config) });
  repo.createIssue({ title: 'Greet people', body: '- It greets' });
  const args = ['run', '--until-idle', '--interval', '0.05', '--agent-command', AGENT];
  const { stdout, stderr } = await world.cli(args);
  if (!stdout.includes('MERGE_READY')) throw new Error(stdout + stderr);
  repo.comment(2, 'Why Hello?');
  await world.cli(args);

  const runs = {
    gates: 'runs of a gate that passed on one tree',
    installs: 'installs for one lockfile in one worktree',
  };
  for (const [file, measure] of Object.entries(runs)) {
    const lines = readFileSync(join(root, file), 'utf8').trim().split('\n');
    const most = Math.max(...lines.map((line) => lines.filter((other) => other === line).length));
    judge(`${measure}: at most ${most} (target 1), ${lines.length} in all`, most === 1);
  }
});
