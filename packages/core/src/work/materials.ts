import type { Section } from '../model/brief.ts';
import { AgentLoopError } from '../model/errors.ts';
import type { Check } from '../model/snapshot.ts';
import type { Forge } from '../ports/forge.ts';
import type { ForgePorts } from '../ports/ports.ts';
import type { Workspace } from '../ports/workspace.ts';
import { keyOfCheck } from '../rules/readiness/ci.ts';
import { lastJudgedHead, sinceLastVerdictSection } from '../tasks/pull-sections.ts';
import { readPullTemplate } from '../tasks/pull-template.ts';
import { readRules } from '../tasks/rules.ts';
import { diffOfChange, judgedHead } from './change.ts';
import type { Job } from './job.ts';
import { readSurroundings } from './surroundings/read-surroundings.ts';
import type { Turn } from './turn-state.ts';

/** What a brief needs besides the job's threads. */
export interface Materials {
  rules: Section[];
  /** By the key of a failed check. */
  logs: Record<string, string | null>;
  template: string | null;
  /** What a reviewer has not seen yet. */
  sinceLastVerdict: Section[];
  surroundings: Section[];
  /** A contributor's change, which its reviewer has no other way to see. */
  diff: string | null;
}

export async function readMaterials(ports: ForgePorts, job: Job, turn: Turn): Promise<Materials> {
  const { forge, workspace } = ports;
  const { checkout } = turn;
  const failed = turn.task === 'address' ? job.open?.ci.checks.filter(({ state }) => state === 'failed') : [];
  const [rules, logs, template, sinceLastVerdict, surroundings, diff] = await Promise.all([
    readRules(forge, job.config),
    Promise.all((failed ?? []).map(async (check) => [keyOfCheck(check), await readCheckLog(forge, check)])),
    turn.task === 'implement' || turn.result ? readPullTemplate(forge) : null,
    turn.role === 'executor' ? [] : readSinceLastVerdict(workspace, job, turn),
    readSurroundings(ports, job, turn),
    turn.isContribution && checkout.phase === 'ready'
      ? workspace.diff(diffOfChange({ turn, checkout }, judgedHead({ turn, checkout })).request)
      : null,
  ]);
  return { rules, logs: Object.fromEntries(logs), template, sinceLastVerdict, surroundings, diff };
}

/** The failing step and its annotations, then the log. */
async function readCheckLog(forge: Forge, check: Check): Promise<string | null> {
  if (!forge.checkFailure) return forge.checkLog(check);
  const { step, annotations, log } = await forge.checkFailure(check);
  const notes = annotations.map(({ path, line, message }) =>
    [[path, line].filter(Boolean).join(':'), message].filter(Boolean).join(': '),
  );
  return (
    [step && `Failing step: ${step}`, notes.join('\n'), log ?? check.summary].filter(Boolean).join('\n\n') ||
    null
  );
}

async function readSinceLastVerdict(
  workspace: Workspace,
  { conversation }: Job,
  { role, checkout, head }: Turn,
): Promise<Section[]> {
  const from = conversation && lastJudgedHead(conversation, role);
  if (from === null || checkout.phase !== 'ready') return [];
  const diff = await workspace
    .diff({ workdir: checkout.workdir, from, to: head ?? checkout.start })
    .catch((error) => {
      // A force-push has taken that commit away.
      if (error instanceof AgentLoopError) return null;
      throw error;
    });
  return [sinceLastVerdictSection(from, diff)];
}
