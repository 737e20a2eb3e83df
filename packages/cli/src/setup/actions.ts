import { join } from 'node:path';
import { readText } from '@agent-loop/runtime';
import type { Changes } from './changes.ts';
import { OWN_WORKFLOW, readWorkflows } from './project-ci.ts';
import { renderWorkflow, secretsFor, type WorkflowPlan } from './workflow.ts';

/** Returns what is left for the user to do. */
export async function installWorkflow(
  changes: Changes,
  plan: Omit<WorkflowPlan, 'ciWorkflows'>,
): Promise<string[]> {
  const path = join(changes.root, OWN_WORKFLOW);
  const ciWorkflows = (await readWorkflows(changes.root)).map(({ name }) => name);
  const workflow = renderWorkflow({ ...plan, ciWorkflows: [...new Set(ciWorkflows)] });
  const existing = await readText(path);
  if (existing === null) await changes.write(path, workflow);
  else if (existing.replaceAll('\r\n', '\n') !== workflow) {
    changes.warn(
      `left ${OWN_WORKFLOW} alone: it differs from what setup would write. Delete it to get a new one.`,
    );
  }
  return [
    `Commit ${OWN_WORKFLOW} to the default branch, and set these in the repository:`,
    '  variable AGENT_LOOP_SOURCE: the git+https URL of agent-loop, or a tarball',
    "  secret AGENT_LOOP_TOKEN: a trusted author's token (the workflow's own starts no CI and posts as a bot)",
    `  the agent's secret: ${secretsFor(plan.adapters).join(', ') || 'add it to the last step'}`,
  ];
}
