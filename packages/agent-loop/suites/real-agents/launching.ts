import { acp } from '@agent-loop/acp';
import { claudeCode } from '@agent-loop/claude-code';
import { type Brief, type Config, DEFAULT_CONFIG } from '@agent-loop/core/internal';
import { gemini } from '@agent-loop/gemini';
import { generic } from '@agent-loop/generic';
import { createAgents, createClock, listTranscripts, readTranscript } from '@agent-loop/runtime';
import type { Files } from '@agent-loop/stand-in';
import { createWorld, type World } from '../../test/support/world.ts';
import type { Move } from './model-dialects.ts';
import { type ModelMock, startModelMock } from './model-mock.ts';
import { installTool, MODELS, type Tool } from './real-tools.ts';

export const RESULT = { outcome: 'blocked', reason: 'a test' };
/** As docs/agents.md gives it. */
export const GEMINI_ACP =
  'acp:gemini --acp --skip-trust --model gemini-2.5-pro --include-directories "$(dirname "$AGENT_LOOP_RESULT")"';

interface Setting {
  /** Default: the tool's own name. */
  agent?: string;
  brief?: Partial<Brief>;
  config?: Partial<Config>;
  files?: Files;
  /** The last message of Codex's model. */
  closingWords?: string;
  prepare?(world: World, mock: ModelMock): unknown;
}

/** One turn of a real tool in the world's clone. */
export async function launch(world: World, tool: Tool, setting: Setting = {}) {
  const brief: Brief = {
    ...{ id: 'one', task: 'implement', role: 'executor', workdir: world.dir, title: 'implement #1' },
    ...{ instructions: 'Try things.', sections: [], ...setting.brief },
  };
  const agents = await createAgents({
    adapters: [claudeCode, gemini, generic, acp],
    agent: setting.agent ?? tool,
    config: {
      ...DEFAULT_CONFIG,
      qualityGates: 'sh gate.sh && node -e "console.log(6*7)"',
      models: { [brief.role]: { model: MODELS[tool], effort: 'high' } },
      ...setting.config,
    },
    roles: [brief.role],
    home: world.env.AGENT_LOOP_HOME,
    env: world.env,
    clock: createClock(new AbortController().signal),
    reporter: { report() {} },
  });
  return agents.launch(brief);
}

/** The model makes these moves, a string being a shell command, and then writes its result. */
export async function launchRunning(
  tool: Tool,
  moves: (string | ((world: World) => Move))[],
  setting: Setting = {},
) {
  const world = await createWorld({
    files: { 'gate.sh': 'echo gate-ran', 'other.js': 'console.log("other-" + "ran")', ...setting.files },
  });
  const mock = await startModelMock(({ text, results }) => {
    const result = { write: /^Result file: (.+)$/m.exec(text)[1], content: JSON.stringify(RESULT) };
    const script = moves.map((move) => (typeof move === 'string' ? { shell: move } : move(world)));
    return [...script, result][results.length] ?? null;
  }, setting.closingWords);
  installTool(world, tool, mock);
  await setting.prepare?.(world, mock);
  const outcome = await launch(world, tool, setting);
  const [{ name }] = await listTranscripts(world.env.AGENT_LOOP_HOME);
  const { entries } = await readTranscript(world.env.AGENT_LOOP_HOME, name);
  const transcript = entries.map(({ kind, text }) => `${kind}: ${text}`).join('\n');
  return { world, mock, outcome, transcript, ...mock.conversations.at(-1) };
}
