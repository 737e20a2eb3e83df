import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Forge } from '@agent-loop/core/internal';
import { readText } from '@agent-loop/runtime';
import { parseDocument } from 'yaml';
import * as z from 'zod';

const WORKFLOWS = '.github/workflows';
export const OWN_WORKFLOW = `${WORKFLOWS}/agent-loop.yml`;

const jobSchema = z.object({
  name: z.string().optional(),
  if: z.unknown().optional(),
  uses: z.string().optional(),
  strategy: z.unknown().optional(),
});
const workflowSchema = z.object({
  name: z.string().optional(),
  on: z.union([
    z.string().transform((event) => ({ [event]: null })),
    z.array(z.string()).transform((events) => Object.fromEntries(events.map((event) => [event, null]))),
    z.record(z.string(), z.unknown()),
  ]),
  jobs: z.record(z.string(), jobSchema),
});

export type Workflow = z.infer<typeof workflowSchema> & { name: string };

/** The project's own workflows that can be read. */
export async function readWorkflows(root: string): Promise<Workflow[]> {
  const names = await readdir(join(root, WORKFLOWS)).catch((): string[] => []);
  const paths = names.filter((name) => /\.ya?ml$/.test(name)).map((name) => `${WORKFLOWS}/${name}`);
  const workflows: Workflow[] = [];
  for (const path of paths.filter((other) => other !== OWN_WORKFLOW).sort()) {
    const document = parseDocument((await readText(join(root, path))) ?? '');
    const workflow =
      document.errors.length === 0 ? workflowSchema.safeParse(document.toJS()).data : undefined;
    // GitHub calls a workflow without a name by its path.
    if (workflow) workflows.push({ ...workflow, name: workflow.name ?? path });
  }
  return workflows;
}

/** Only checks that every pull request gets: a required check that never comes holds it back for ever. */
export async function proposeChecks(
  workflows: Workflow[],
  forge: Forge,
  defaultBranch: string,
): Promise<string[]> {
  const certain = workflows.filter(runsOnEveryPull).flatMap(plainJobNames);
  if (certain.length > 0) return [...new Set(certain)];

  const merged = (await forge.recentlyClosedPulls()).find(({ state }) => state === 'merged');
  const commit = merged?.head ?? (workflows.length === 0 ? await forge.branchHead(defaultBranch) : null);
  const checks = commit === null ? [] : ((await forge.checks(commit)) ?? []);
  const passed = checks.filter(({ state, app, name }) => state === 'passed' && !/greptile/i.test(app + name));
  return [...new Set(passed.map(({ name }) => name))];
}

function runsOnEveryPull({ on }: Workflow): boolean {
  const filtersOf = (event: string): string[] => Object.keys(on[event] ?? {});
  if ('pull_request' in on) return !filtersOf('pull_request').some((filter) => filter.startsWith('paths'));
  return 'push' in on && filtersOf('push').length === 0;
}

/** A matrix, a reusable workflow or an expression gives a check another name. */
function plainJobNames({ jobs }: Workflow): string[] {
  return Object.entries(jobs)
    .filter(([, job]) => job.if === undefined && !job.uses && !job.strategy)
    .map(([id, job]) => job.name ?? id)
    .filter((name) => !name.includes('${{'));
}
