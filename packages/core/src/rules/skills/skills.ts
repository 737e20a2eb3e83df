import { DEFAULT_BOT, DEFAULT_FORGE } from '../../model/products.ts';
import type { Role } from '../../model/roles.ts';

export interface Skill {
  name: string;
  description: string;
  /** The arguments that a user may give. */
  usage: string;
  steps: string[];
}

const FOLLOW_THE_LOOP = [
  'When it prints `BRIEF`, do that one job in its `workdir`, write the `result` file, and run its `done` line. If that is refused, do what the message says. Do not commit, push, post or merge: agent-loop does the bookkeeping.',
  'When it prints a `Next:` line, run that command, and keep going without asking. `WAIT` only means that nothing needs you yet. If you lose track, `agent-loop next` prints the open brief again.',
  'Show the user each line that starts with `⚠`, `warning:`, `MERGE_READY` or `RESTART:`. After `RULES_CHANGED`, the new rules replace those that you read earlier.',
  'When `next` prints no brief and no `Next:` line, the loop is over: give the user its report or error, and run nothing more.',
  'If the user says stop, run `agent-loop stop`, with the `--session` of the last printed command if it had one.',
];

function roleSkill(role: Role, job: string, usage: string): Skill {
  return {
    name: `start-${role}`,
    description: `Start the agent-loop ${role} in this clone, which ${job}. Use only when the user asks for it.`,
    usage,
    steps: [
      `Run \`agent-loop next --start --role ${role} --model MODEL\` with the user's arguments added. MODEL is your own model id; add \`--effort LEVEL\` if you know yours.`,
      ...FOLLOW_THE_LOOP,
    ],
  };
}

/** The one source of every adapter's skills. The rules are in the briefs that `next` prints, not here. */
export const SKILLS: readonly Skill[] = [
  {
    name: 'setup',
    description:
      'Set this clone up for agent-loop and check that it works. Use only when the user asks for it.',
    usage: '[executor|reviewer|qa]',
    steps: [
      "Run `agent-loop setup` with the user's arguments added.",
      'If it offers a config block, show it, and add it to `AGENTS.md` once the user agrees. It counts only when it is on the default branch.',
      'Run `agent-loop doctor`, and give the user each failure with its fix.',
    ],
  },
  roleSkill(
    'executor',
    `turns ${DEFAULT_FORGE.title} issues into pull requests and answers reviews`,
    '[ISSUE|PR] [--milestone TITLE]',
  ),
  roleSkill('reviewer', 'reviews the pull requests of the loop', '[--skip n,n]'),
  roleSkill('qa', "checks each pull request against its issue's criteria", '[--skip n,n]'),
  {
    name: 'greploop',
    description: `Review the local branch with the ${DEFAULT_BOT.title} CLI, triage the findings and fix the real ones, until none is left. Use when the user asks for greploop or a local ${DEFAULT_BOT.title} review.`,
    usage: '[-b BASE] [--max-reviews N]',
    steps: [
      `Run \`agent-loop greploop --open\` with the user's arguments added. Name a base only if the user did. Add \`--turned-down "TEXT"\` for each thing that the user has already declined. Never run \`${DEFAULT_BOT.name}\` yourself, and never stash or commit for the user.`,
      ...FOLLOW_THE_LOOP,
      'If it ends at its cap with findings left, ask the user whether to go on. Only on a yes, run it again with a higher `--max-reviews`. If it ends with a question, ask the user, and run `agent-loop greploop --open --answer "TEXT"`.',
    ],
  },
  {
    name: 'pr-review',
    description: `Take a pull request through ${DEFAULT_BOT.title}'s bot: triage and fix its findings until the review passes. Use when the user asks to work through the bot's review of a pull request.`,
    usage: 'URL|OWNER/REPO#N|N [--max-rounds N]',
    steps: [
      "Run `agent-loop pr review --open` with the user's arguments added. Never add `--merge` yourself; if the user gave it, leave `--open` out.",
      ...FOLLOW_THE_LOOP,
    ],
  },
];
