import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseJson, readText } from '@agent-loop/runtime';
import * as z from 'zod';

export interface ProjectCommands {
  install: string | null;
  gates: string[];
}

/** The first whose file is there. */
const NODE_MANAGERS = [
  { file: 'pnpm-lock.yaml', name: 'pnpm', install: 'pnpm install --frozen-lockfile' },
  { file: '.yarnrc.yml', name: 'yarn', install: 'yarn install --immutable' },
  { file: 'yarn.lock', name: 'yarn', install: 'yarn install --frozen-lockfile' },
  { file: 'bun.lock', name: 'bun', install: 'bun install --frozen-lockfile' },
  { file: 'bun.lockb', name: 'bun', install: 'bun install --frozen-lockfile' },
  { file: 'package-lock.json', name: 'npm', install: 'npm ci' },
];
const OTHER_PROJECTS: (ProjectCommands & { file: string })[] = [
  { file: 'Cargo.toml', install: 'cargo fetch', gates: ['cargo test'] },
  { file: 'go.mod', install: 'go mod download', gates: ['go vet ./...', 'go test ./...'] },
  { file: 'uv.lock', install: 'uv sync --frozen', gates: ['uv run pytest'] },
  { file: 'poetry.lock', install: 'poetry install', gates: ['poetry run pytest'] },
  {
    file: 'requirements.txt',
    install: 'python3 -m venv .venv && .venv/bin/pip install -r requirements.txt',
    gates: ['.venv/bin/python -m pytest'],
  },
  { file: 'pyproject.toml', install: null, gates: ['python3 -m pytest'] },
  { file: 'Gemfile', install: 'bundle install', gates: ['bundle exec rake'] },
];
const GATE_SCRIPTS = ['lint', 'typecheck', 'type-check', 'test'];

const manifestSchema = z.object({
  scripts: z.record(z.string(), z.string()).default({}),
  dependencies: z.object({}).optional(),
  devDependencies: z.object({}).optional(),
});

/** A guess from the project's files, for the user to check. */
export async function proposeCommands(root: string): Promise<ProjectCommands> {
  const node = await nodeCommands(root);
  const other = OTHER_PROJECTS.find(({ file }) => existsSync(join(root, file)));
  const { install = null, gates = [] } = (node?.gates.length ? node : (other ?? node)) ?? {};
  const hasMakeTest = /^test:/m.test((await readText(join(root, 'Makefile'))) ?? '');
  return { install, gates: gates.length === 0 && hasMakeTest ? ['make test'] : gates };
}

async function nodeCommands(root: string): Promise<ProjectCommands | null> {
  const manifest = manifestSchema.safeParse(await readJson(join(root, 'package.json'))).data;
  if (!manifest) return null;
  const manager = NODE_MANAGERS.find(({ file }) => existsSync(join(root, file)));
  const name = manager?.name ?? 'npm';
  const needsInstall = manifest.dependencies ?? manifest.devDependencies;
  const scripts = GATE_SCRIPTS.filter((script) => {
    const command = manifest.scripts[script];
    return command !== undefined && !command.includes('no test specified');
  });
  return {
    // A lockfile that the project does not have would end up in the agent's commit.
    install: manager?.install ?? (needsInstall ? 'npm install --no-package-lock' : null),
    gates: scripts.map((script) =>
      script === 'test' && name !== 'bun' ? `${name} test` : `${name} run ${script}`,
    ),
  };
}

async function readJson(path: string): Promise<unknown> {
  return parseJson((await readText(path))?.trim() ?? null);
}
