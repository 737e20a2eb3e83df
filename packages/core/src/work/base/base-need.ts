// What a pull request needs because its base has moved.
import type { Section } from '../../model/brief.ts';
import type { Reason } from '../../model/reason.ts';
import type { Post } from '../../rules/protocol/post.ts';
import { visibleText } from '../../rules/text/visible-text.ts';
import type { Job, OpenPull } from '../job.ts';
import type { Need } from '../need.ts';

/** The base's rules want the branch up to date, and that is for us to do. */
export function asksForUpdate({ code, owner }: Reason): boolean {
  return code === 'behind' && owner === 'executor';
}

/** A trial is the last thing before a pull request is called ready, or brought up to date. */
export function needsTrial({ open }: Job): boolean {
  return (
    open !== null &&
    open.base.due !== null &&
    open.reasons.every((reason) => asksForUpdate(reason) || reason.code === 'base-untested')
  );
}

/** While a trial is due we do not yet know whose turn it is, so the label stays and nothing is announced. */
export function isVerdictPending(job: Job): boolean {
  return needsTrial(job) && !job.open?.reasons.some(asksForUpdate);
}

/** Whether it is our own pull request, and lacks nothing but the base. */
export function needsUpdate(job: Job): boolean {
  const { open } = job;
  return (
    open?.snapshot.baseHead !== undefined &&
    open.reasons.some(asksForUpdate) &&
    open.conversation.markers.some(({ kind }) => kind === 'pull') &&
    !needsTrial(job)
  );
}

/** For one that `needsUpdate`. */
export function updateNeed({ ahead }: Job, open: OpenPull): Need {
  if (ahead === undefined)
    return { kind: 'turn', role: 'executor', task: failedUpdate(open) ? 'address' : 'update' };
  const reason = `#${ahead} is ahead of it in line, and only the next to be merged is brought up to date`;
  return { kind: 'wait', on: 'executor', reason, until: null, ahead };
}

function failedUpdate({ conversation, snapshot }: OpenPull): Post | undefined {
  return conversation.timeline.findLast(
    ({ marker, commit }) => marker?.unmerged && commit === snapshot.pull.head,
  );
}

/** The commit of the base with which the head has passed the gates. */
export function testedBase({ open }: Job): string | null {
  const trial = open?.base.trial;
  return trial?.outcome === 'passes' ? trial.commit : null;
}

/** For the executor: what went wrong when code merged the base. */
export function baseSections({ open }: Job): Section[] {
  if (open === null) return [];
  const { trial } = open.base;
  const post = trial?.outcome === 'fails' ? trial.post : failedUpdate(open);
  const title = 'Open: it does not work with the base, which is now merged into the working folder';
  return post ? [{ title, text: visibleText(post.text) }] : [];
}
