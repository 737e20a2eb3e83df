import * as z from 'zod';
import { jsonReply, type Reply } from '../http/exchange.ts';
import { inState, ordered, page } from '../http/lists.ts';
import { type Call, type Routes, requireWriter } from '../http/route.ts';
import { found, invalid } from '../refusal.ts';
import { blockersOf, issueShape, labelShape, labelsOf } from '../shapes/issues.ts';
import { addIssue, addLabels, editIssue, removeLabel, setState } from '../state/issues.ts';
import type { IssueRecord } from '../state/records.ts';

const names = z.array(z.string());
const newIssue = z.object({ title: z.string(), body: z.string().optional(), labels: names.optional() });
const update = newIssue.partial().extend({
  state: z.enum(['open', 'closed']).optional(),
  state_reason: z.enum(['completed', 'not_planned']).optional().catch(undefined),
});
const labelsToAdd = z.union([names, z.object({ labels: names }).transform((body) => body.labels)]);

export const issueRoutes: Routes = {
  'GET /issues': (call) => {
    const labels = (call.query.get('labels') ?? '').toLowerCase().split(',').filter(Boolean);
    const items = inState(call, call.repo.items)
      .filter((item) => item.movedTo === null)
      .filter((item) => labels.every((label) => item.labels.some((name) => name.toLowerCase() === label)))
      .filter((item) => isInMilestone(item, call.query.get('milestone')));
    return page(call, ordered(call, items, 'desc'), issueShape);
  },

  'POST /issues': ({ repo, user, request }) => {
    const wish = newIssue.extend({ milestone: z.number().optional() }).parse(request.body);
    const milestone = repo.milestones.find(({ number }) => number === wish.milestone)?.title;
    return jsonReply(issueShape(repo, addIssue(repo, user, { ...wish, milestone })), 201);
  },

  'GET /issues/{id}': ({ repo, id }) => jsonReply(issueShape(repo, repo.item(id))),

  'PATCH /issues/{id}': (call) => {
    const item = call.repo.item(call.id);
    updateItem(call, item);
    return jsonReply(issueShape(call.repo, item));
  },

  'GET /issues/{id}/labels': (call) => page(call, labelsOf(call.repo, call.repo.item(call.id)), labelShape),

  'POST /issues/{id}/labels': (call) => {
    requireWriter(call);
    addLabels(call.repo, call.repo.item(call.id), labelsToAdd.parse(call.request.body));
    return remainingLabels(call);
  },

  'DELETE /issues/{id}/labels/{name}': (call) => {
    requireWriter(call);
    removeLabel(call.repo, call.repo.item(call.id), call.name);
    return remainingLabels(call);
  },

  'GET /issues/{id}/sub_issues': (call) =>
    page(
      call,
      call.repo.item(call.id).subIssues.map((number) => call.repo.item(number)),
      issueShape,
    ),

  'POST /issues/{id}/sub_issues': (call) => link(call, 'subIssues', 'sub_issue_id'),

  'POST /issues/{id}/dependencies/blocked_by': (call) => link(call, 'blockedBy', 'issue_id'),

  'GET /issues/{id}/dependencies/blocked_by': (call) =>
    page(call, blockersOf(call.repo, call.repo.item(call.id)), issueShape),
};

/** The body names the other issue by its id. */
function link(call: Call, kind: 'subIssues' | 'blockedBy', field: string): Reply {
  requireWriter(call);
  const { repo } = call;
  const id = z.record(z.string(), z.number()).parse(call.request.body)[field];
  const [item, other] = [repo.item(call.id), found(repo.items.find((candidate) => candidate.id === id))];
  if (item[kind].includes(other.number)) throw invalid('Target issue has already been taken');
  item[kind] = [...item[kind], other.number];
  if (kind === 'blockedBy' && !repo.blockedIssues.includes(item)) repo.blockedIssues.push(item);
  return jsonReply(issueShape(repo, item), 201);
}

function updateItem(call: Call, item: IssueRecord): void {
  if (item.author !== call.user) requireWriter(call);
  const changes = update.parse(call.request.body);
  editIssue(call.repo, item, changes);
  if (changes.state !== undefined) setState(call.repo, item, changes.state, changes.state_reason);
  if (changes.labels !== undefined) {
    item.labels = [];
    addLabels(call.repo, item, changes.labels);
  }
}

function remainingLabels({ repo, id }: Call): Reply {
  return jsonReply(labelsOf(repo, repo.item(id)).map((label) => labelShape(repo, label)));
}

function isInMilestone(item: IssueRecord, wanted: string | null): boolean {
  if (wanted === null) return true;
  if (item.milestone === null) return wanted === 'none';
  return wanted === '*' || wanted === String(item.milestone.number);
}
