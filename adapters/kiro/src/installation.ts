import {
  DENIED_COMMANDS,
  GUARD_HOOK_COMMAND,
  guardCommandIn,
  type Installation,
  type InstallRequest,
  type Json,
  jsonFile,
  LOOP_COMMANDS,
  type Place,
  skillFiles,
} from '@agent-loop/core';

const SHELL_TOOL = 'execute_bash';
const SKILLS: Place = { base: 'clone', path: '.kiro/skills' };
/** The CLI's V2 engine reads hooks from the agent. The IDE and V3 read them from a file of their own. */
const AGENT: Place = { base: 'clone', path: '.kiro/agents/agent-loop.json' };
const HOOKS: Place = { base: 'clone', path: '.kiro/hooks/agent-loop.json' };

export function installation({ role, allowedCommands }: InstallRequest): Installation {
  const agent = {
    name: 'agent-loop',
    description: 'Runs the loops of agent-loop in this clone.',
    prompt: 'Use the agent-loop skills when the user asks for one of the loops.',
    tools: ['fs_read', 'fs_write', SHELL_TOOL],
    resources: ['file://AGENTS.md', `skill://${SKILLS.path}/*/SKILL.md`],
    hooks: { preToolUse: [{ matcher: SHELL_TOOL, command: GUARD_HOOK_COMMAND, timeout_ms: 10_000 }] },
    ...(role && permissions(allowedCommands)),
  };
  const hook = {
    name: 'agent-loop guard',
    trigger: 'PreToolUse',
    matcher: `${SHELL_TOOL}|shell`,
    action: { type: 'command', command: GUARD_HOOK_COMMAND },
    timeout: 10,
  };
  return {
    files: [...skillFiles(SKILLS), jsonFile(AGENT, agent), jsonFile(HOOKS, { version: 'v1', hooks: [hook] })],
    settings: [],
    guardHook: { ...HOOKS, event: 'preToolUse', toolName: SHELL_TOOL, commandIn: guardCommandIn },
    notes: [
      `Start \`kiro-cli chat --agent agent-loop\` and type /agent-loop-${role ? `start-${role}` : 'greploop'}`,
    ],
  };
}

function permissions(allowedCommands: readonly string[]): Record<string, Json> {
  return {
    allowedTools: ['fs_read'],
    toolsSettings: {
      write: { allowedPaths: ['.agent-loop/worktrees/**', '.agent-loop/turns/**'] },
      shell: {
        allowedCommands: [...LOOP_COMMANDS, ...allowedCommands].map(withAnyArguments),
        deniedCommands: DENIED_COMMANDS.map(withAnyArguments),
      },
    },
  };
}

/** Kiro reads these as regular expressions that must match the whole command. */
function withAnyArguments(command: string): string {
  return `${command.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}( .*)?`;
}
