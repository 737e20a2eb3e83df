import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { type Check, currentChecks, type Forge } from '@agent-loop/core/internal';
import { readText } from '@agent-loop/runtime';
import { parseDocument } from 'yaml';
import * as z from 'zod';

const WORKFLOWS = '.github/workflows';
export const OWN_WORKFLOW = `${WORKFLOWS}/agent-loop.yml`;

const PULLS_COMPARED = 3;
const EVERY_HEAD = ['opened', 'synchronize'];

const namesSchema = z.union([z.string().transform((name) => [name]), z.array(z.string())]).optional();
const filtersSchema = z.looseObject({ types: namesSchema, branches: namesSchema });
const jobSchema = z.object({
  needs: namesSchema,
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

type Filters = z.infer<typeof filtersSchema>;
type Job = z.infer<typeof jobSchema>;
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
  const regular = workflows.filter((workflow) => runsOnEveryPull(workflow, defaultBranch));
  const certain = regular.flatMap(plainJobNames);
  if (certain.length > 0) return [...new Set(certain)];

  // The default branch's own checks show nothing: a deployment runs there alone.
  const merged = (await forge.recentlyClosedPulls()).filter(({ state }) => state === 'merged');
  const heads = await Promise.all(merged.slice(0, PULLS_COMPARED).map(({ head }) => forge.checks(head)));
  const isRegular = ({ workflow, name }: Check): boolean =>
    workflow === '' || regular.some((known) => known.name === workflow && alwaysRuns(known, name));
  const [first = [], ...others] = heads.map((checks) =>
    currentChecks(checks ?? [])
      .filter((check) => check.state === 'passed' && isRegular(check))
      .map(({ name }) => name),
  );
  return [...new Set(first.filter((name) => others.every((names) => names.includes(name))))];
}

function runsOnEveryPull({ on }: Workflow, defaultBranch: string): boolean {
  const filtersOf = (event: string): Filters | undefined =>
    event in on ? filtersSchema.safeParse(on[event] ?? {}).data : undefined;
  const [pull, push] = [filtersOf('pull_request'), filtersOf('push')];
  const hasPaths = (filters: Filters): boolean => Boolean(filters.paths ?? filters['paths-ignore']);
  if (pull && !hasPaths(pull) && !pull['branches-ignore']) {
    const { types = EVERY_HEAD, branches = ['**'] } = pull;
    const isForBase = branches.some((pattern) => ['*', '**', defaultBranch].includes(pattern));
    if (isForBase && EVERY_HEAD.every((type) => types.includes(type))) return true;
  }
  return (
    push !== undefined &&
    Object.entries(push).every(([key, value]) => key === 'branches' && `${value}` === '**')
  );
}

/** A job is skipped by its own condition, and also when one that it needs is. */
function unconditionalJobs({ jobs }: Workflow): [string, Job][] {
  const sure = new Map<string, Job>();
  for (let size = -1; size < sure.size; ) {
    size = sure.size;
    for (const [id, job] of Object.entries(jobs)) {
      if (job.if === undefined && (job.needs ?? []).every((needed) => sure.has(needed))) sure.set(id, job);
    }
  }
  return Object.entries(jobs).filter(([id]) => sure.has(id));
}

/** A matrix, a reusable workflow or an expression gives a check another name. */
function plainJobNames(workflow: Workflow): string[] {
  return unconditionalJobs(workflow)
    .filter(([, job]) => !job.uses && !job.strategy)
    .map(([id, job]) => job.name ?? id)
    .filter((name) => !name.includes('${{'));
}

/** A matrix adds its values to the job's name, or puts them where the name has an expression. */
function alwaysRuns(workflow: Workflow, check: string): boolean {
  return unconditionalJobs(workflow).some(([id, { name = id, uses }]) => {
    const [start = ''] = name.split('${{');
    return !uses && start !== '' && check.startsWith(start === name ? `${name} (` : start);
  });
}
