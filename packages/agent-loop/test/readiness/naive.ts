// Readiness a second time, from what happened. It reads no text and shares no code with core.

const GRACE_MS = 5 * 60_000;

export function isReady(everything, settings, now): boolean {
  const log = everything.filter((entry) => !entry.isStranger);
  const all = (type) => log.filter((entry) => entry.type === type);
  const after = (entry) => log.slice(log.indexOf(entry) + 1);
  const pushes = all('push');
  const push = pushes.at(-1);

  for (const what of ['draft', 'blocked', 'changes', 'closed']) {
    if (all('switch').findLast((entry) => entry.what === what)?.isOn) return false;
  }
  if (all('conflict').some((conflict) => !after(conflict).some((entry) => entry.force))) return false;

  const isVoid = (entry) => all('edit').some(({ target }) => target === entry);
  const isVerdict = (entry) => ['approve', 'findings'].includes(entry.type) && !isVoid(entry);
  const isNamed = (entry) => after(entry).some((later) => later.isMarked && later.named?.includes(entry));
  const wordsOf = (role) =>
    log.filter((entry) => entry.role === role && ['approve', 'findings', 'question'].includes(entry.type));

  for (const question of all('question')) {
    const closes = (later) => later.type === 'operator' || (isVerdict(later) && later.role === question.role);
    if (!after(question).some(closes)) return false;
  }
  for (const wish of all('operator').filter(({ isBare }) => !isBare)) {
    const answers = (later) =>
      !later.isMarked && (isVerdict(later) || ['executor', 'question'].includes(later.type));
    if (!isNamed(wish) && !after(wish).some(answers)) return false;
  }
  for (const post of log.filter(({ thread, role }) => thread && role !== 'executor')) {
    if (!after(post).some(({ thread, role }) => thread === post.thread && role === 'executor')) return false;
  }
  const qaSaid = wordsOf('qa').at(-1);
  if (qaSaid?.type === 'findings' && !isNamed(qaSaid)) {
    const isExecutors = (later) =>
      (later.type === 'executor' && !later.isMarked) ||
      (later.type === 'question' && later.role === 'executor');
    if (!after(qaSaid).some(isExecutors)) return false;
  }

  function approvalBy(role) {
    return wordsOf(role).findLast((entry) => {
      const isForHead =
        entry.at > push.at && (entry.names === 'head' || (entry.names === 'nothing' && !entry.isMarked));
      const isTakenBack = wordsOf(role).some(
        (later) => later.at >= entry.at && (later.type !== 'approve' || isVoid(later)),
      );
      return isForHead && !isTakenBack;
    });
  }
  const approval = approvalBy('reviewer');
  if (!approval || (settings.qa && !approvalBy('qa'))) return false;

  const checks = all('check').filter(({ name }) => name !== 'bot');
  const results = Object.fromEntries(
    checks.filter(({ at }) => at > push.at).map(({ name, result }) => [name, result]),
  );
  const has = (result) => Object.values(results).includes(result);
  if (has('failure') || has('running')) return false;
  if (settings.requiresLint && results.lint !== 'success') return false;
  if (now < push.at + GRACE_MS) {
    const earlier = checks.filter(({ at }) => at < push.at && at > pushes.at(-2).at);
    return has('success') && earlier.every(({ name }) => name in results);
  }
  if (has('success')) return true;
  return settings.gate ? approval.gate === 'passed' : has('skipped') || !settings.workflows;
}
