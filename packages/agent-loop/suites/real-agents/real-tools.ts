import { execFile } from 'node:child_process';
import { existsSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { CLI_PATH } from '../../test/support/cli-process.ts';
import { writeFiles } from '../../test/support/files.ts';
import type { Machine } from '../../test/support/world.ts';
import type { ModelMock } from './model-mock.ts';

const MODULES = join(import.meta.dirname, 'node_modules');

const PROGRAMS = {
  claude: join(MODULES, `@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`),
  gemini: join(MODULES, '.bin/gemini'),
  codex: join(MODULES, '.bin/codex'),
  opencode: join(MODULES, `opencode-${process.platform}-${process.arch}/bin/opencode`),
};

export type Tool = keyof typeof PROGRAMS;

export const MODELS = {
  claude: 'claude-sonnet-4-5',
  gemini: 'gemini-2.5-pro',
  codex: 'mock-model',
  opencode: 'local/coder',
};

/** Puts the pinned tool and `agent-loop` on a machine's PATH, signed in to the mock with a dummy key. */
export function installTool(machine: Machine, tool: Tool, mock: ModelMock): void {
  if (!existsSync(PROGRAMS[tool]))
    throw new Error(`${tool} is missing: start this suite with ${import.meta.dirname}/run`);
  symlinkSync(PROGRAMS[tool], join(machine.bin, tool));
  machine.addProgram('agent-loop', `exec node '${CLI_PATH}' "$@"`);
  Object.assign(machine.env, {
    SHELL: '/bin/bash',
    // Whatever the switches below miss ends at the mock, which refuses it.
    HTTPS_PROXY: mock.url,
    NO_PROXY: '127.0.0.1,localhost',
    ...SIGN_IN[tool](machine, mock.url),
  });
}

/** Claude Code's sandbox needs these two on Linux. */
export function installSandboxTools(machine: Machine): void {
  if (process.platform !== 'linux') return;
  for (const name of ['bwrap', 'socat']) {
    const program = process.env.PATH?.split(delimiter)
      .map((folder) => join(folder, name))
      .find(existsSync);
    if (!program) throw new Error('install the packages bubblewrap and socat');
    symlinkSync(program, join(machine.bin, name));
  }
}

const SIGN_IN: Record<Tool, (machine: Machine, url: string) => Record<string, string>> = {
  claude: (_, url) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: 'dummy',
    CLAUDE_CODE_MAX_RETRIES: '0',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_ERROR_REPORTING: '1',
    DISABLE_TELEMETRY: '1',
  }),
  gemini(machine, url) {
    const settings = {
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 1 },
      tools: { useRipgrep: false },
    };
    writeFiles(machine.home, { '.gemini/settings.json': JSON.stringify(settings) });
    return { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'dummy' };
  },
  codex(machine, url) {
    const config = `model = "mock-model"
model_provider = "mock"
check_for_update_on_startup = false
# A test's whole world is in /tmp, which the sandbox would leave writable.
sandbox_workspace_write = { exclude_slash_tmp = true }
analytics = { enabled = false }
features = { apps = false, plugins = false, remote_plugin = false }

[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
env_key = "CODEX_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`;
    // It runs commands in a login shell, where the system's profile replaces PATH.
    writeFiles(machine.home, {
      '.codex/config.toml': config,
      '.bash_profile': `PATH='${machine.env.PATH}'\n`,
    });
    return { CODEX_API_KEY: 'dummy' };
  },
  // The recipe for a local model in docs/agents.md.
  opencode(machine, url) {
    const local = {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: `${url}/v1` },
      models: { coder: {}, other: {} },
    };
    const settings = { provider: { local }, model: 'local/other', enabled_providers: ['local'] };
    writeFiles(machine.home, { '.config/opencode/opencode.json': JSON.stringify(settings) });
    const switches = ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD', 'SHARE'];
    return Object.fromEntries(switches.map((name) => [`OPENCODE_DISABLE_${name}`, '1']));
  },
};

/** Runs a tool in the clone as its user would, and fails with its output unless it exits with 0. */
export function runTool(machine: Machine, tool: Tool, args: string[], input = ''): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { cwd: machine.dir, env: machine.env, timeout: 170_000, maxBuffer: 2 ** 26 };
    const child = execFile(join(machine.bin, tool), args, options, (error, stdout, stderr) => {
      if (error) reject(new Error(`${error.message}\n${stdout}`));
      else resolve(`${stdout}${stderr}`);
    });
    child.stdin?.on('error', () => {}).end(input);
  });
}
