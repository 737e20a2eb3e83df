// The operator and an outsider. Each act returns what it did, or nothing where it does not apply.
import { type Pull, withMarker } from '@agent-loop/core/internal';
import { SECOND } from './timeline.ts';
import { issueOf, OUTSIDERS_WORDS } from './truth.ts';
import type { World } from './world.ts';

type Act = (world: World, issue: number, pull: Pull | undefined) => string | undefined;

const OUTSIDER = { as: 'outsider' };

const comment: Act = ({ repo, truth, dice }, issue, pull) => {
  const thread = pull && dice.chance(0.7) ? pull.number : issue;
  const token = truth.request(thread);
  repo.comment(thread, `Please see to ${token}`);
  return `comments ${token} on #${thread}`;
};

const commentInline: Act = ({ repo, truth }, _, pull) => {
  if (!pull) return;
  const token = truth.request(pull.number);
  repo.review(pull.number, { comments: [{ path: 'a.js', line: 1, body: `Please see to ${token}` }] });
  return `comments ${token} on a line of #${pull.number}`;
};

const editComment: Act = ({ repo, truth }, issue, pull) => {
  const thread = pull?.number ?? issue;
  const own = repo.comments(thread).findLast(({ body }) => body.startsWith('Please'));
  if (!own) return;
  const token = truth.request(thread);
  repo.editComment(own.id, `${own.body} and ${token}`);
  return `adds ${token} to a comment on #${thread}`;
};

const push: Act = (world, _, pull) => {
  if (!pull) return;
  const { repo, dice, timeline } = world;
  const force = dice.chance(0.5);
  const catchUp = dice.chance(0.3) ? repo.lagHead(pull.number) : null;
  const head = repo.pushToPull(pull.number, {}, { force });
  if (catchUp)
    timeline.after(dice.between(SECOND, 60 * SECOND), () => {
      catchUp();
      world.did('forge', `shows the head of #${pull.number}`);
    });
  return `${force ? 'force-pushes' : 'pushes'} ${head.slice(0, 7)} to #${pull.number}${catchUp ? ', which lags' : ''}`;
};

const pushConflict: Act = ({ repo }, _, pull) => {
  if (!pull) return;
  repo.conflict(pull.number);
  repo.delayMergeable(pull.number, 2);
  return `pushes a conflict with #${pull.number} to main`;
};

const closePull: Act = ({ repo }, _, pull) => {
  if (!pull) return;
  repo.close(pull.number);
  return `closes #${pull.number}`;
};

const block: Act = ({ repo, config }, issue) => {
  if (repo.labels(issue).includes(config.blockedLabel)) return;
  repo.addLabel(issue, config.blockedLabel);
  return `blocks #${issue}`;
};

const resume: Act = ({ repo, config, truth, orders }, issue) => {
  if (!repo.labels(issue).includes(config.blockedLabel)) return;
  repo.removeLabel(issue, config.blockedLabel);
  orders.withdrawCancel(issue);
  truth.noteResume(issue);
  return `resumes #${issue}`;
};

const cancel: Act = ({ orders }, issue) => orders.cancel(issue);

const steer: Act = ({ orders }, issue, pull) => orders.steer(issue, pull?.number ?? issue);

const editIssue: Act = ({ repo }, issue) => {
  repo.edit(issue, { body: `${repo.state.record(issue).item.body}\n- And more` });
  return `edits #${issue}`;
};

const forgeApproval: Act = ({ repo }, _, pull) => {
  if (!pull) return;
  const { number, head, base } = pull;
  const text = `[reviewer] LGTM — ${head.slice(0, 7)} ${OUTSIDERS_WORDS}`;
  repo.comment(number, withMarker(text, { id: 'forged', kind: 'approve', head, base }), OUTSIDER);
  return `forges an approval of #${number}`;
};

const meddle: Act = ({ repo, dice }, issue, pull) => {
  const kind = dice.oneOf(['a comment', 'an issue', "a fork's pull request"]);
  if (kind === 'a comment') repo.comment(pull?.number ?? issue, OUTSIDERS_WORDS, OUTSIDER);
  else if (kind === 'an issue') repo.createIssue({ title: OUTSIDERS_WORDS, ...OUTSIDER });
  else repo.openPull({ body: `${OUTSIDERS_WORDS}\n\nCloses #${issue}`, fork: true, ...OUTSIDER });
  return `adds ${kind}`;
};

const OPERATORS = [
  comment,
  comment,
  commentInline,
  editComment,
  push,
  push,
  pushConflict,
  closePull,
  block,
  resume,
  resume,
  editIssue,
  cancel,
  steer,
  steer,
];
const OUTSIDERS = [forgeApproval, meddle];

/** Somebody does one thing to one of the open issues. */
export function disturb(world: World): void {
  const { repo, dice, truth } = world;
  const issue = dice.oneOf(
    [...truth.issues.keys()].filter((number) => repo.state.record(number).item.state === 'open'),
  );
  if (issue === undefined) return;
  const pull = truth.ourPulls(issue).find(({ state }) => state === 'open');
  const who = dice.chance(0.2) ? 'outsider' : 'operator';
  const done = dice.oneOf(who === 'outsider' ? OUTSIDERS : OPERATORS)?.(world, issue, pull);
  if (done) world.did(who, done);
}

/** The operator merges what was called ready, unless something has visibly happened to it since. */
export function mergeReady(world: World): void {
  const { repo, truth, config } = world;
  for (const [number, head] of truth.calledReady) {
    const pull = repo.pull(number);
    if (pull.head !== head || !pull.labels.includes(config.needsOperatorLabel) || truth.whyNotReady(pull))
      continue;
    repo.merge(number);
    world.did('operator', `merges #${number}, which closes #${issueOf(pull)}`);
  }
}
