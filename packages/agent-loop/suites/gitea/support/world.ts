import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Forge } from '@agent-loop/core/internal';
import { connectGitea } from '@agent-loop/gitea';
import { createClock } from '@agent-loop/runtime';
import type { Files } from '@agent-loop/stand-in';
import { test as plainTest } from 'vitest';
import { type AgentDesk, openAgentDesk } from '../../../test/support/agents.ts';
import type { CliProcess } from '../../../test/support/cli-process.ts';
import { createMachine, type Machine } from '../../../test/support/machine.ts';
import { linkTools } from '../../../test/support/tools.ts';
import { agentsFile } from '../../../test/support/world.ts';
import { server, tokenOf } from './accounts.ts';
import { type Front, type FrontOptions, openFront } from './front.ts';
import { GiteaRepo, newRepoName } from './repo.ts';

interface GiteaOptions extends FrontOptions {
  /** The settings of the block in AGENTS.md, besides `repo` and `forge`. Null leaves the file out. */
  config?: Record<string, string | number> | null;
  files?: Files;
  /** A user or an organisation. */
  owner?: string;
}

/** A new repository on the suite's Gitea. It has what test/run/project.ts needs of a world. */
export interface GiteaWorld extends Pick<AgentDesk, 'agent' | 'turns'> {
  repo: GiteaRepo;
  front: Front;
  /** A temporary folder that is in no repository. */
  root: string;
  /** The port, signed in as the operator. */
  forge: Forge;
  connect(login: string, scopes?: string[]): Promise<Forge>;
  /** A clone and a HOME of its own. Its API calls pass the proxy, and its git goes straight to the server. */
  machine(options?: { as?: string; clone?: string }): Promise<Machine>;
}

async function openWorld(options: GiteaOptions, atEnd: (step: () => unknown) => void): Promise<GiteaWorld> {
  const { config = {} } = options;
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'agent-loop-world-')));
  atEnd(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
  const [front, desk] = await Promise.all([openFront(options), openAgentDesk()]);
  atEnd(desk.close);
  atEnd(front.close);
  const started: CliProcess[] = [];
  atEnd(() => Promise.all(started.map((command) => command.kill())));

  const name = newRepoName(options.owner);
  const notes =
    config === null ? null : agentsFile({ repo: name, forge: 'gitea', 'ci-grace': '0s', ...config });
  const repo = await GiteaRepo.create(
    { 'README.md': '# Widgets\n', 'AGENTS.md': notes, ...options.files },
    name,
  );
  const tools = join(root, 'tools');
  linkTools(tools);

  async function machine({ as: login = 'operator', clone = 'clone' } = {}): Promise<Machine> {
    await repo.admit(login);
    const token = await tokenOf(login);
    const folder = mkdtempSync(join(root, 'machine-'));
    const gitConfig = join(folder, 'gitconfig');
    writeFileSync(
      gitConfig,
      `[credential]\nhelper = "!printf 'username=${login}\\\\npassword=${token}\\\\n' #"\n`,
    );
    const env = { GITEA_TOKEN: token, GITEA_URL: front.url, GIT_CONFIG_GLOBAL: gitConfig };
    const remote = `${server.url}/${name}.git`;
    return createMachine({
      folder,
      clone,
      tools,
      remote,
      login,
      env,
      onSpawn: (command) => started.push(command),
    });
  }

  async function connect(login: string, scopes?: string[]): Promise<Forge> {
    const clock = createClock(new AbortController().signal);
    return connectGitea({
      repo: name,
      token: await tokenOf(login, scopes),
      apiUrl: `${front.url}/api/v1`,
      clock,
    });
  }

  return {
    repo,
    front,
    root,
    machine,
    connect,
    forge: await connect('operator'),
    agent: desk.agent,
    turns: desk.turns,
  };
}

export type CreateWorld = (options?: GiteaOptions) => Promise<GiteaWorld>;

/** `test('…', async ({ createWorld }) => …)`. Tests run side by side, and each one's worlds end with it. */
export const test = plainTest.extend<{ createWorld: CreateWorld }>({
  createWorld: async ({ task: _ }, use) => {
    const steps: (() => unknown)[] = [];
    await use((options = {}) => openWorld(options, (step) => steps.unshift(step)));
    for (const step of steps) await step();
  },
});
