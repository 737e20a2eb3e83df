import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DEFAULT_CONFIG, type Repository } from '@agent-loop/core/internal';
import { readText } from '@agent-loop/runtime';
import { proposeReviewBots } from '../review-bots/unnamed.ts';
import type { Session } from '../session.ts';
import { confirm } from '../terminal/confirm.ts';
import type { Changes } from './changes.ts';
import { proposeChecks, readWorkflows } from './project-ci.ts';
import { proposeCommands } from './project-commands.ts';
import { asksForSignOff } from './sign-off.ts';

/** Without one, a first `run` would start on the whole backlog. */
const PICK_LABEL = 'agent-loop';

export async function proposeBlock(
  { forge, forgeName }: Session,
  { name, defaultBranch }: Repository,
  root: string,
  agent: string | undefined,
  canContain: boolean,
): Promise<string> {
  const { install, gates } = await proposeCommands(root);
  const workflows = await readWorkflows(root);
  const isGitHub = forgeName === 'github';
  // Another forge may not run the workflows in .github.
  const checks = await proposeChecks(isGitHub ? workflows : [], forge, defaultBranch);
  const settings = {
    repo: name,
    forge: !isGitHub && forgeName,
    'trusted-authors': await forge.viewer(),
    agents: agent,
    'pick-label': PICK_LABEL,
    install,
    'quality-gates': gates.join(' && '),
    'required-checks': checks.map((check) => (check.includes(',') ? `"${check}"` : check)).join(', '),
    'review-bot': await proposeReviewBots(forge, DEFAULT_CONFIG),
    'sign-off': (await asksForSignOff(root, workflows)) && 'on',
    contain: canContain && 'on',
  };
  const lines = Object.entries(settings).flatMap(([key, value]) => (value ? [`${key}: ${value}`] : []));
  return ['## Agent loop', '', ...lines, ''].join('\n');
}

/** Shows the block and, on a terminal, asks whether to add it. True when it was added. */
export async function offerBlock(changes: Changes, block: string): Promise<boolean> {
  const { context, root, isDryRun } = changes;
  context.print(`\nAGENTS.md has no Agent loop block. This one is proposed from the repository:\n\n${block}`);
  if (isDryRun || !(await confirm(context, context.stdout, 'Add it to AGENTS.md?'))) {
    context.print(
      'Check it, add it to AGENTS.md and push that to the default branch. Then run setup again.\n',
    );
    return false;
  }
  const path = join(root, 'AGENTS.md');
  const text = (await readText(path)) ?? '';
  const addition = `${text === '' ? '' : '\n'}${text === '' || text.endsWith('\n') ? '' : '\n'}${block}`;
  await changes.make('add the block to AGENTS.md; it counts once it is on the default branch', () =>
    appendFile(path, text.includes('\r\n') ? addition.replaceAll('\n', '\r\n') : addition),
  );
  return true;
}
