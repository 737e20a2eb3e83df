import { type Adapter, skillFiles, type TurnCommand, type TurnRequest } from '@agent-loop/core';
import { converse } from './converse.ts';
import { INSTRUCTIONS, KNOWN_AGENTS, type KnownAgent, SETTINGS } from './known-agents.ts';
import { outcome } from './outcome.ts';
import { transcribe } from './transcribe.ts';

const ANY_AGENT: Adapter = {
  name: 'acp',
  executable: 'sh',
  installLine: 'see https://agentclientprotocol.com',
  command: (turn) => command(turn),
  converse,
  outcome,
  transcribe,
  installation: () => ({
    files: skillFiles({ base: 'clone', path: '.agents/skills' }),
    settings: [],
    guardHook: null,
    notes: ['Ask your agent for a skill such as agent-loop-start-executor.'],
  }),
};

/** Any agent that speaks the Agent Client Protocol: `acp:COMMAND`, or a short name. */
export const acp: Adapter = {
  ...ANY_AGENT,
  aliases: KNOWN_AGENTS.map(({ name }) => name),
  keys: KNOWN_AGENTS.flatMap(({ keys }) => keys ?? []),
  forName(name) {
    const line = name.replace(/^acp\s*(?::|$)/i, '').trim();
    const known = KNOWN_AGENTS.find((agent) => agent.name === line.toLowerCase());
    if (!known) return { ...ANY_AGENT, name: `acp:${line}`, commandLine: line };
    const { executable, installLine, reach } = known;
    // No `keys`: these tools take the key of whichever provider they are set to.
    return {
      ...ANY_AGENT,
      name: known.name,
      executable,
      installLine,
      reach,
      command: (turn) => command(turn, known),
    };
  },
};

/** The prompt and the model go through the protocol. */
function command(turn: TurnRequest, known?: KnownAgent): TurnCommand {
  return {
    args: known?.args(turn) ?? [],
    stdin: '',
    env: known?.env?.(turn),
    hiddenAtStart: ['.env'],
    hidden: turn.role === 'executor' ? SETTINGS : [...SETTINGS, ...INSTRUCTIONS],
  };
}
