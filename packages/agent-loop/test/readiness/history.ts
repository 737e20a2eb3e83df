// Random things that happen to one pull request, and how each is done on a forge.
import { hashText, withMarker } from '@agent-loop/core/internal';
import { MemoryRepo, VirtualClock } from '@agent-loop/testkit/internal';
import fc from 'fast-check';

const one = fc.constantFrom;
const mostly = (usual, ...others) => fc.oneof({ arbitrary: one(usual), weight: 4 }, one(...others));
const event = (weight, type, fields = {}) => ({
  weight,
  arbitrary: fc.record({ type: one(type), ...fields }),
});
const isStranger = mostly(false, true);
const isMarked = fc.boolean();
const role = mostly('reviewer', 'qa');

export const settings = fc.record({
  qa: mostly(false, true),
  gate: fc.boolean(),
  workflows: fc.boolean(),
  requiresLint: mostly(false, true),
});

export const events = fc.array(
  fc.oneof(
    event(12, 'approve', {
      role,
      isStranger,
      isMarked,
      names: one('head', 'head', 'old', 'nothing'),
      gate: one('passed', 'failed', 'none'),
    }),
    event(2, 'findings', { role, isStranger, isMarked, isConditional: fc.boolean() }),
    event(1, 'question', { role: one('executor', 'reviewer'), isStranger }),
    event(1, 'claim'),
    event(2, 'edit'),
    event(4, 'operator', { isStranger, isBare: fc.boolean(), onIssue: fc.boolean() }),
    event(5, 'executor', { isStranger, isMarked, leavesOutLast: mostly(false, true) }),
    event(1, 'thread', { isStranger, role: one('operator', 'reviewer') }),
    event(3, 'reply', { isStranger, role: mostly('executor', 'operator') }),
    event(3, 'push', { force: fc.boolean() }),
    event(10, 'check', {
      name: mostly('test', 'lint', 'bot'),
      result: mostly('success', 'failure', 'running', 'skipped'),
    }),
    event(3, 'switch', { what: one('draft', 'blocked', 'changes', 'closed'), isOn: one(false, false, true) }),
    event(1, 'conflict'),
    event(4, 'wait'),
  ),
  { minLength: 4, maxLength: 25, size: 'max' },
);

export const PULL = 2;

export function openHistory({ qa, gate, workflows, requiresLint }) {
  const block = [qa && 'qa-gate: on', gate && 'gate: npm test', requiresLint && 'required-checks: lint'];
  const agentsMd = `## Agent loop\n${block.filter(Boolean).join('\n')}\n`;
  const clock = new VirtualClock();
  const repo = new MemoryRepo(clock, { files: workflows ? { '.github/workflows/ci.yml': '' } : {} });
  repo.createIssue({ title: 'An issue' });
  repo.openPull({ body: 'Closes #1' });
  const heads = [repo.head(), repo.pull(PULL).head];
  /** Each event with its time, and the id, text and key of its post. */
  const log = [{ type: 'push', force: true, at: clock.now() }];
  const last = (test) => log.findLast((entry) => !entry.isStranger && test(entry));

  function comment(entry, text, marker, number = PULL) {
    entry.text = entry.isMarked ? withMarker(text, { id: `post-${log.length}`, ...marker }) : text;
    entry.id = repo.comment(number, entry.text, { as: entry.isStranger ? 'stranger' : 'operator' });
    entry.key = `${number === PULL ? 'comment' : 'issue'}:${entry.id}@${hashText(entry.text).slice(0, 8)}`;
  }
  const verdict = ({ role }) => (role === 'qa' ? '[qa] PASS' : '[reviewer] LGTM');
  const inlineText = ({ role }) => (role === 'operator' ? 'Why?' : `[${role}] Look here.`);
  const actor = ({ isStranger }) => ({ as: isStranger ? 'stranger' : 'teammate' });

  const doings = {
    approve(entry) {
      const head = { head: heads.at(-1), old: heads.at(-2) }[entry.names];
      const quote = entry.gate === 'none' ? '' : `\nGate on ${heads.at(-1)}: 2 ${entry.gate}`;
      const marker = { kind: 'approve', head, gate: entry.gate };
      comment(entry, `${verdict(entry)} — ${head?.slice(0, 7) ?? 'fine'}${quote}`, marker);
    },
    findings: (entry) =>
      comment(entry, entry.isConditional ? `${verdict(entry)} once it is quick` : `[${entry.role}] BLOCKED`, {
        kind: 'findings',
      }),
    question: (entry) => comment(entry, `[${entry.role}] Question: which?`),
    claim: (entry) => comment(entry, '[reviewer] Reviewing (one)'),
    edit(entry) {
      entry.target = last(({ type }) => type === 'approve');
      if (entry.target) repo.editComment(entry.target.id, entry.target.text.replace('—', '— truly'));
    },
    operator: (entry) =>
      comment(entry, entry.isBare ? 'confirmed' : 'Rename it.', {}, entry.onIssue ? 1 : PULL),
    executor(entry) {
      entry.named = log.filter(({ key }) => key).slice(0, entry.leavesOutLast ? -1 : undefined);
      comment(entry, '[executor] Done.', { kind: 'summary', answers: entry.named.map(({ key }) => key) });
    },
    thread(entry) {
      entry.thread = repo.inlineComment(PULL, {
        path: 'a',
        line: 1,
        body: inlineText(entry),
        ...actor(entry),
      });
    },
    reply(entry) {
      entry.thread = log.findLast(({ type }) => type === 'thread')?.thread;
      if (entry.thread) repo.reply(PULL, entry.thread, inlineText(entry), actor(entry));
    },
    push: ({ force }) => heads.push(repo.pushToPull(PULL, {}, { force })),
    check: ({ name, result }) =>
      repo.setCheck(PULL, {
        name,
        conclusion: result === 'running' ? undefined : result,
        app: name === 'bot' ? 'greptile-apps' : undefined,
      }),
    switch({ what, isOn }) {
      if (what === 'draft') repo.edit(PULL, { draft: isOn });
      if (what === 'blocked') repo[isOn ? 'addLabel' : 'removeLabel'](1, 'is-blocked');
      if (what === 'changes')
        repo.review(PULL, { state: isOn ? 'CHANGES_REQUESTED' : 'APPROVED', as: 'teammate' });
      if (what === 'closed') repo[isOn ? 'close' : 'reopen'](PULL);
    },
    conflict: () => repo.conflict(PULL),
    wait: () => clock.advance(4 * 60_000),
  };

  function happen(next) {
    // Nobody pushes to a closed pull request here: the forge would keep showing the old head.
    if (next.type === 'push' && repo.pull(PULL).state !== 'open') return;
    clock.advance(3000);
    const entry = { ...next, at: clock.now() };
    doings[entry.type](entry);
    log.push(entry);
  }
  return { agentsMd, clock, repo, log, happen };
}
