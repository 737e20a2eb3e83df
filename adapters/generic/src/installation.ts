import {
  DENIED_COMMANDS,
  GUARD_HOOK_COMMAND,
  guardCommandIn,
  type Installation,
  type InstalledFile,
  type InstallRequest,
  LOOP_COMMANDS,
  type Place,
  skillFiles,
  skillPrompts,
} from '@agent-loop/core';

const SKILL_FOLDER: Place = { base: 'clone', path: '.agents/skills' };
const HOOKS: Place = { base: 'clone', path: '.codex/hooks.json' };
const TEMPLATE = '.agent-loop/AGENTS.template.md';
const CRON = '.agent-loop/crontab.example';

const CRON_RECIPE = `# Add these lines with \`crontab -e\`, with your own paths. Each run does what can be done and ends.
# Cron's PATH is short: it must reach node, git, agent-loop, your agent, and gh for the token.
PATH=/usr/local/bin:/usr/bin:/bin
*/10 * * * * cd /path/to/clone && agent-loop run --until-idle --agent codex >> .agent-loop/cron.log 2>&1
`;

export function installation({ role }: InstallRequest): Installation {
  const hook = { type: 'command', command: GUARD_HOOK_COMMAND, timeout: 10 };
  return {
    files: [
      ...skillFiles(SKILL_FOLDER),
      { base: 'clone', path: TEMPLATE, content: agentsTemplate() },
      { base: 'clone', path: CRON, content: CRON_RECIPE },
      ...(role ? [codexRules()] : []),
    ],
    settings: [{ ...HOOKS, entries: { hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [hook] }] } } }],
    guardHook: { ...HOOKS, event: 'PreToolUse', toolName: 'Bash', commandIn: guardCommandIn },
    notes: [
      `Ask your agent for the skill agent-loop-${role ? `start-${role}` : 'greploop'}. If it reads no skills, add ${TEMPLATE} to AGENTS.md.`,
      'In Codex, trust this folder, and then the guard in /hooks: it skips an untrusted hook without a word.',
      `To run on a schedule, see ${CRON}.`,
    ],
  };
}

function agentsTemplate(): string {
  const rows = skillPrompts().map(
    ({ name, description }) => `- \`${SKILL_FOLDER.path}/agent-loop-${name}/SKILL.md\`: ${description}`,
  );
  return `## Running the loops\n\nWhen the user asks for one of these, read its file and follow it.\n\n${rows.join('\n')}\n`;
}

/** A command with an `allow` rule runs outside Codex's sandbox, which ours need for the network and for git. */
function codexRules(): InstalledFile {
  const rule = (command: string, decision: string): string =>
    `prefix_rule(pattern=${JSON.stringify(command.split(' '))}, decision="${decision}")\n`;
  const rules = [
    ...LOOP_COMMANDS.map((command) => rule(command, 'allow')),
    ...DENIED_COMMANDS.map((command) => rule(command, 'forbidden')),
  ];
  return { base: 'clone', path: '.codex/rules/agent-loop.rules', content: rules.join('') };
}
