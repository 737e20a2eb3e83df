// Cuts GitHub's published description down to the operations that the stand-in serves. See README.md.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const OPERATIONS = `users/get-authenticated rate-limit/get repos/get repos/get-content repos/list-branches
  repos/get-branch repos/list-commits repos/get-commit repos/compare-commits repos/list-activities
  repos/get-combined-status-for-ref repos/list-commit-statuses-for-ref repos/create-commit-status
  git/get-tree git/get-blob git/get-ref git/delete-ref
  issues/list-labels-for-repo issues/get-label issues/create-label issues/list-milestones issues/list-for-repo
  issues/get issues/create issues/update issues/list-labels-on-issue issues/add-labels issues/remove-label
  issues/list-dependencies-blocked-by issues/list-comments issues/list-comments-for-repo issues/create-comment
  issues/get-comment issues/update-comment issues/delete-comment
  pulls/list pulls/get pulls/create pulls/list-files pulls/list-commits pulls/merge
  pulls/list-reviews pulls/create-review pulls/list-review-comments pulls/list-review-comments-for-repo
  pulls/get-review-comment pulls/create-review-comment pulls/create-reply-for-review-comment
  checks/list-for-ref checks/get actions/list-repo-workflows actions/list-workflow-runs-for-repo
  actions/list-jobs-for-workflow-run actions/get-job-for-workflow-run actions/download-job-logs-for-workflow-run
  actions/re-run-job-for-workflow-run actions/re-run-workflow actions/re-run-workflow-failed-jobs
  checks/list-annotations repos/get-branch-protection repos/get-branch-rules repos/list-collaborators
  repos/get-collaborator-permission-level git/list-matching-refs git/create-ref pulls/update pulls/request-reviewers
  issues/list-sub-issues issues/add-sub-issue issues/add-blocked-by-dependency`.split(/\s+/);
const PROSE = new Set([
  'description',
  'summary',
  'title',
  'example',
  'examples',
  'externalDocs',
  'tags',
  'discriminator',
]);

const folder = process.argv[2];
const read = (path) => readFileSync(join(folder, path), 'utf8');
const full = JSON.parse(read('generated/api.github.com.json'));
const subset = {
  source: `@octokit/openapi ${JSON.parse(read('package.json')).version}`,
  operations: [],
  schemas: {},
};

/** Drops prose, inlines every reference but those to schemas, and turns `nullable` into JSON Schema. */
function convert(node, holdsNames = false) {
  if (Array.isArray(node)) return node.map((item) => convert(item));
  if (node === null || typeof node !== 'object') return node;
  if (typeof node.$ref === 'string') return follow(node.$ref);
  const isDropped = (key) => !holdsNames && (PROSE.has(key) || key.startsWith('x-') || key === 'nullable');
  const entries = Object.entries(node).filter(([key]) => !isDropped(key));
  const kept = Object.fromEntries(
    entries.map(([key, value]) => [key, convert(value, !holdsNames && key === 'properties')]),
  );
  return node.nullable === true ? { if: { type: 'null' }, else: kept } : kept;
}

function follow(reference) {
  const [, , kind, name] = reference.split('/');
  if (kind !== 'schemas') return convert(full.components[kind][name]);
  if (!(name in subset.schemas)) {
    subset.schemas[name] = null;
    subset.schemas[name] = convert(full.components.schemas[name]);
  }
  return { $ref: name };
}

const published = Object.entries(full.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({
    path,
    method: method.toUpperCase(),
    ...operation,
  })),
);
for (const id of OPERATIONS) {
  const operation = published.find((candidate) => candidate.operationId === id);
  if (operation === undefined) throw new Error(`GitHub's description has no operation ${id}`);
  subset.operations.push(convert(operation));
}
writeFileSync(new URL('github.generated.json', import.meta.url), `${JSON.stringify(subset)}\n`);
writeFileSync(new URL('github.LICENSE', import.meta.url), read('LICENSE'));
