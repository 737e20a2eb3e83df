import {
  GUARD_HOOK_COMMAND,
  guardCommandIn,
  type Installation,
  type InstalledFile,
  type InstallRequest,
  jsonFile,
  LOOP_COMMANDS,
  type Place,
  skillFiles,
  skillPrompts,
} from '@agent-loop/core';
import * as z from 'zod';
import manifest from '../package.json' with { type: 'json' };
import { allowRule, askRule, denyRule } from './policy.ts';

const HOOKS = inExtension('hooks/hooks.json');
const SHELL_TOOL = 'run_shell_command';
/** An extension cannot allow, and a project's policy folder is not read. So this one is passed by a flag. */
const ROLE_POLICY = '.agent-loop/gemini-policy.toml';
/** It reads no file that git ignores, which a brief and its whole worktree are. */
const READABLE = '.agent-loop/gemini-ignore';
const READABLE_PATTERNS = `!/.agent-loop/
!/.agent-loop/turns/
!/.agent-loop/turns/**
!/.agent-loop/worktrees/
!/.agent-loop/worktrees/**
.git
node_modules/
.env*
`;

const hooksSchema = z.object({ hooks: z.object({ BeforeTool: z.unknown() }) });

export function installation({ role, allowedCommands }: InstallRequest): Installation {
  const rolePolicy = `${allowRule([...LOOP_COMMANDS, ...allowedCommands])}\n${denyRule()}`;
  const policyFiles: InstalledFile[] = role
    ? [{ base: 'clone', path: ROLE_POLICY, content: rolePolicy }]
    : [];
  return {
    files: [
      ...extensionFiles(),
      ...policyFiles,
      { base: 'clone', path: READABLE, content: READABLE_PATTERNS },
    ],
    settings: [
      {
        base: 'clone',
        path: '.gemini/settings.json',
        entries: { context: { fileFiltering: { customIgnoreFilePaths: [READABLE] } } },
      },
    ],
    guardHook: {
      ...HOOKS,
      event: 'BeforeTool',
      toolName: SHELL_TOOL,
      commandIn: (settings) => guardCommandIn(hooksSchema.safeParse(settings).data),
    },
    notes: [
      role
        ? `Start \`gemini --approval-mode auto_edit --policy ${ROLE_POLICY}\` and type /agent-loop:start-${role}`
        : 'In Gemini CLI, type /agent-loop:greploop or /agent-loop:pr-review',
    ],
  };
}

function extensionFiles(): InstalledFile[] {
  const commands = skillPrompts({ argumentsPlaceholder: '{{args}}' }).map((skill) => {
    const content = `description = ${JSON.stringify(skill.description)}\nprompt = ${JSON.stringify(skill.text)}\n`;
    return { ...inExtension(`commands/agent-loop/${skill.name}.toml`), content };
  });
  // This timeout is in milliseconds.
  const hook = { name: 'agent-loop-guard', type: 'command', command: GUARD_HOOK_COMMAND, timeout: 10_000 };
  const { version, description } = manifest;
  return [
    jsonFile(inExtension('gemini-extension.json'), { name: 'agent-loop', version, description }),
    jsonFile(HOOKS, { hooks: { BeforeTool: [{ matcher: SHELL_TOOL, hooks: [hook] }] } }),
    // An extension's rules hold in every project, and without a role nothing may be refused. So this one only asks.
    { ...inExtension('policies/agent-loop.toml'), content: askRule() },
    ...commands,
    ...skillFiles(inExtension('skills')),
  ];
}

function inExtension(path: string): Place {
  return { base: 'home', path: `.gemini/extensions/agent-loop/${path}` };
}
