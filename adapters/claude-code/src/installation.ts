import {
  DENIED_COMMANDS,
  guardCommandIn,
  type Installation,
  type InstallRequest,
  type Json,
  LOOP_COMMANDS,
  type Place,
} from '@agent-loop/core';
import * as z from 'zod';
import { HOOKS, marketplaceFiles } from './plugin.ts';
import { bashRules, patterns } from './rules.ts';

/** Unlike the shared settings, these hold in a folder that was never trusted. */
const LOCAL_SETTINGS: Place = { base: 'clone', path: '.claude/settings.local.json' };
const MARKETPLACE = '.agent-loop/claude-code';

const liveHooksSchema = z.object({
  disableAllHooks: z.literal(false).optional(),
  hooks: z.object({ PreToolUse: z.unknown() }),
});

export function installation({ role, allowedCommands }: InstallRequest): Installation {
  // The hook is here as well as in the plugin, so that the guard holds before the plugin is installed.
  const entries = { hooks: HOOKS, ...(role && permissions(allowedCommands)) };
  return {
    files: marketplaceFiles(MARKETPLACE, 'plugin'),
    settings: [{ ...LOCAL_SETTINGS, entries }],
    guardHook: {
      ...LOCAL_SETTINGS,
      event: 'PreToolUse',
      toolName: 'Bash',
      commandIn: (settings) => guardCommandIn(liveHooksSchema.safeParse(settings).data),
    },
    notes: [
      `Unless you have the plugin: claude plugin marketplace add ./${MARKETPLACE} && claude plugin install agent-loop@agent-loop`,
      `In Claude Code, type /agent-loop:${role ? `start-${role}` : 'greploop or /agent-loop:pr-review'}`,
    ],
  };
}

function permissions(allowedCommands: readonly string[]): Record<string, Json> {
  return {
    permissions: {
      allow: [
        ...bashRules([...LOOP_COMMANDS, ...allowedCommands]),
        'Edit(/.agent-loop/worktrees/**)',
        'Edit(/.agent-loop/turns/**)',
      ],
      deny: bashRules(DENIED_COMMANDS),
    },
    sandbox: { excludedCommands: patterns(LOOP_COMMANDS) },
  };
}
