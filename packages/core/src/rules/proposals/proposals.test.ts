import { expect, test } from 'vitest';
import { DEFAULT_CONFIG } from '../config/config.ts';
import { approvalPost } from '../protocol/approvable.ts';
import { readIssueConversation } from '../protocol/conversation.ts';
import { withMarker } from '../protocol/marker.ts';
import { isIssueHeard, pendingIssue } from '../protocol/outsider.ts';
import { needsPlan, pendingProposal, stageOf } from './stage.ts';
import { findTypedApproval } from './typed.ts';

const OWNER = { login: 'operator', isBot: false, association: 'OWNER' };
const OUTSIDER = { login: 'outsider', isBot: false, association: 'NONE' };
const config = { ...DEFAULT_CONFIG, plan: true };
const PLAN = withMarker('[executor] Plan:\n\nAdd it.', { id: 'a', kind: 'plan' });

/** Each comment comes ten seconds after the last. */
function subjectOf(bodies, issue = {}) {
  const comments = bodies.map((body, id) => {
    const at = (id + 1) * 10_000;
    return {
      id: id + 1,
      author: OWNER,
      createdAt: at,
      updatedAt: at,
      ...(typeof body === 'string' ? { body } : body),
    };
  });
  const known = { number: 1, title: 'Greet', body: 'Hello', labels: [], state: 'open', author: OWNER };
  return {
    issue: { issue: { ...known, updatedAt: bodies.length * 10_000, ...issue }, comments },
    snapshot: null,
    config,
  };
}

const APPROVAL = approvalPost(pendingProposal(subjectOf([PLAN])), 0);

test.each([
  ['nothing', [], 'plan'],
  ['a plan', [PLAN], 'proposed'],
  ['thanks', [PLAN, 'Thanks!'], 'proposed'],
  ['a comment', [PLAN, 'Smaller, please.'], 'plan'],
  ['a comment and a new claim', [PLAN, 'Smaller, please.', '[executor] Claimed by other'], 'plan'],
  ['its approval', [PLAN, APPROVAL], 'implement'],
  ["an outsider's copy of that", [PLAN, { body: APPROVAL, author: OUTSIDER }], 'proposed'],
  ['an approval edited into a comment', [PLAN, { body: APPROVAL, updatedAt: 90_000 }], 'proposed'],
  ['an edit of the approved plan', [PLAN.replace('Add', 'Drop'), APPROVAL], 'proposed'],
])('after %s', (_, bodies, kind) => {
  const { issue } = subjectOf(bodies);
  expect(stageOf(issue.issue, readIssueConversation(issue, config), config).kind).toBe(kind);
});

test.each([
  ['is the last thing that happened', [PLAN, 'Agent-loop approve.'], {}, true],
  ['is followed by an update', [PLAN, 'agent-loop approve'], { updatedAt: 21_000 }, false],
  ['was edited in', [PLAN, { body: 'agent-loop approve', updatedAt: 90_000 }], {}, false],
  ['comes before the plan', ['agent-loop approve', PLAN], {}, undefined],
  ["is an agent's", [PLAN, '[executor] agent-loop approve'], {}, undefined],
  ["is an outsider's", [PLAN, { body: 'agent-loop approve', author: OUTSIDER }], {}, undefined],
])('a typed approval that %s', (_, bodies, issue, isFresh) => {
  expect(findTypedApproval(subjectOf(bodies, issue))?.isFresh).toBe(isFresh);
});

test("an edit of an outsider's title or body voids its approval", () => {
  const approval = approvalPost(pendingIssue(subjectOf([], { author: OUTSIDER })), 0);
  const heard = (edit) => isIssueHeard(subjectOf([approval], { author: OUTSIDER, ...edit }).issue, config);
  expect([{}, { title: 'Other' }, { body: 'Other' }].map(heard)).toEqual([true, false, false]);
});

test("a part needs no plan, and an outsider's copy of its marker makes none", () => {
  const part = { labels: [], body: withMarker('Hello', { id: 'a', kind: 'part' }) };
  expect([OWNER, OUTSIDER].map((author) => needsPlan({ ...part, author }, config))).toEqual([false, true]);
});
