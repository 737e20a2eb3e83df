import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { acp } from '@agent-loop/acp';
import { type Brief, type Config, DEFAULT_CONFIG } from '@agent-loop/core/internal';
import {
  type AgentsOptions,
  createAgents,
  createClock,
  listTranscripts,
  readTranscript,
} from '@agent-loop/runtime';
import { onTestFinished } from 'vitest';

/** A value for `--agent`: the stand-in ACP agent with these steps. */
export function acpAgent(...steps: object[]) {
  return `acp:node '${join(import.meta.dirname, 'acp-agent.cjs')}' '${JSON.stringify(steps)}'`;
}

/** An agent and its brief in an empty repository, with no forge and no loop. */
export async function openLaunch(
  options: Partial<Omit<AgentsOptions, 'config'>>,
  config: Partial<Config> = {},
) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'agent-loop-launch-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const [home, workdir] = [join(root, 'state'), join(root, 'work')];
  mkdirSync(workdir);
  const env = { PATH: process.env.PATH, HOME: root, ...options.env };
  execFileSync('git', ['init', '--quiet'], { cwd: workdir, env });
  const agents = await createAgents({
    ...{ adapters: [acp], roles: ['executor', 'reviewer'], home, reporter: { report() {} }, ...options, env },
    config: { ...DEFAULT_CONFIG, ...config },
    clock: createClock(new AbortController().signal),
  });
  const brief: Brief = {
    ...{ id: 'one', task: 'implement', role: 'executor', workdir, title: 'implement #1' },
    ...{ instructions: '', sections: [] },
  };
  async function transcript() {
    const stored = (await listTranscripts(home)).at(-1);
    const entries = stored ? (await readTranscript(home, stored.name)).entries : [];
    return entries.map(({ kind, text }) => `${kind}: ${text}`).join('\n');
  }
  return { root, home, workdir, agents, brief, transcript };
}
