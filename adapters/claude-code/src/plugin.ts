import {
  GUARD_HOOK_COMMAND,
  type InstalledFile,
  type Json,
  jsonFile,
  LOOP_COMMANDS,
  skillFiles,
} from '@agent-loop/core';
import manifest from '../package.json' with { type: 'json' };
import { bashRules } from './rules.ts';

const DESCRIPTION = 'Turns GitHub issues into reviewed, green pull requests.';

const SETUP_COMMANDS = ['agent-loop setup', 'agent-loop doctor'];

export const HOOKS: Json = {
  PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: GUARD_HOOK_COMMAND, timeout: 10 }] }],
};

const WAITING =
  'Run a command that has `--wait` with `run_in_background`, then end your turn. You are woken when it exits: read its output then. Do not poll it, and set no timer.';

/** A marketplace in `root` whose one plugin is in `root`/`pluginFolder`. It is text alone: nothing is built. */
export function marketplaceFiles(root: string, pluginFolder: string): InstalledFile[] {
  const plugin = `${root}/${pluginFolder}`;
  const owner = { name: 'agent-loop' };
  return [
    jsonFile(
      { base: 'clone', path: `${root}/.claude-plugin/marketplace.json` },
      {
        name: 'agent-loop',
        owner,
        description: DESCRIPTION,
        plugins: [{ name: 'agent-loop', source: `./${pluginFolder}`, description: DESCRIPTION }],
      },
    ),
    jsonFile(
      { base: 'clone', path: `${plugin}/.claude-plugin/plugin.json` },
      {
        name: 'agent-loop',
        version: manifest.version,
        description: DESCRIPTION,
        author: owner,
        license: 'MIT',
      },
    ),
    jsonFile({ base: 'clone', path: `${plugin}/hooks/hooks.json` }, { hooks: HOOKS }),
    ...skillFiles(
      { base: 'clone', path: `${plugin}/skills` },
      {
        prefix: '',
        argumentsPlaceholder: '$ARGUMENTS',
        effortPlaceholder: `\${CLAUDE_EFFORT}`,
        waiting: WAITING,
        frontMatter: ({ name, usage }) => [
          `argument-hint: ${JSON.stringify(usage)}`,
          `allowed-tools: ${JSON.stringify(bashRules(name === 'setup' ? SETUP_COMMANDS : LOOP_COMMANDS))}`,
          `disable-model-invocation: ${name === 'setup' || name.startsWith('start-')}`,
        ],
      },
    ),
  ];
}
