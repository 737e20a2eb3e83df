import { randomUUID } from 'node:crypto';
import { type Role, type Start, startLines, UsageError } from '@agent-loop/core/internal';
import type { Context } from '../../context.ts';
import { checkGuard } from '../../doctor/guard-check.ts';
import { checkStart } from '../../run/open-issues.ts';
import { openSession, requireCheckout, requireConfig } from '../../session.ts';
import { readRole } from '../../setup/markers.ts';
import { type Clone, enterClone, hideFromGit } from './clone.ts';
import { sessionOf, takeClone } from './ownership.ts';
import type { SavedLoop } from './records.ts';
import type { RoleOptions } from './role-loop.ts';
import { createScreen } from './screen.ts';
import { startWorker } from './worker.ts';

interface StartFlags extends Pick<Start, 'model' | 'effort'> {
  session?: string;
  json?: boolean;
}

/** Makes a review loop this clone's open loop, for `next` and `done` to continue. */
export async function startOpenLoop(
  context: Context,
  loop: { name: string; options: unknown },
  flags: { json?: boolean; open?: boolean } = {},
): Promise<void> {
  const clone = await enterClone(context);
  const saved = await saveLoop(clone, { ...loop, role: null, args: [] }, {});
  if (!flags.open) {
    const message =
      'no agent is named, so the turns wait for one that you have open; --agent NAME would launch one';
    clone.reporter.report({ level: 'info', event: 'no-agent', message });
  }
  startWorker(clone, { mode: 'once' }).leave();
  createScreen(clone, saved, flags).wait(`${loop.name} has started in the background`);
}

/** Makes a role in the main job this clone's open loop. A start that is refused leaves the earlier one as it was. */
export async function startRole(clone: Clone, options: RoleOptions, flags: StartFlags): Promise<SavedLoop> {
  const { role, scope } = options;
  const session = await openSession(clone, options);
  requireCheckout(session.checkout);
  await session.forge.repository();
  const config = await requireConfig(clone, session);
  if (role === 'qa' && !config.qaGate)
    throw new UsageError('qa-gate is off, so QA would have no turns: set `qa-gate: true` in AGENTS.md');
  await checkStart(clone, session, { config, roles: [role], scope });
  await checkGuard(clone, clone.cwd);

  const saved = await saveLoop(clone, { name: 'issues', options, role, args: restartArgs(options) }, flags);
  const lines = startLines({ ...flags, role, milestone: scope.milestone }, config.models);
  (flags.json ? clone.printError : clone.print)([...lines, ...markerWarning(role, saved.marker)].join('\n'));
  return saved;
}

/** Without the issue that was named, which the merge has finished. */
function restartArgs({ repo, scope: { milestone, skip } }: RoleOptions): string[] {
  const flags = { '--repo': repo, '--milestone': milestone, '--skip': skip?.join(',') };
  return Object.entries(flags).flatMap(([flag, value]) => (value ? [flag, value] : []));
}

function markerWarning(role: Role, marker: Role | null): string[] {
  if (marker === role) return [];
  const state = marker === null ? 'has no role, so the guard is off' : `is set up for the ${marker}`;
  return [`⚠ this clone ${state}: run \`agent-loop setup ${role}\``];
}

async function saveLoop(
  clone: Clone,
  loop: Pick<SavedLoop, 'name' | 'options' | 'role' | 'args'>,
  flags: StartFlags,
): Promise<SavedLoop> {
  const marker = await readRole(clone.cwd);
  const session = await takeClone(clone, sessionOf(clone, flags));
  const saved = { ...loop, id: randomUUID(), marker, session, isStopped: false };
  await hideFromGit(clone.cwd);
  await clone.records.loop.write(saved);
  return saved;
}
