import { type Forge, readMarker } from '@agent-loop/core/internal';
import type { MemoryRepo } from './repo.ts';

/** The optional writes that make and link issues, and edit a pull request. Each is safe to repeat. */
export function issueWrites(
  repo: MemoryRepo,
  login: string,
): Pick<Forge, 'createIssue' | 'linkIssue' | 'editPull'> {
  const { state } = repo;
  return {
    async createIssue({ milestone, ...wish }) {
      const id = readMarker(wish.body)?.marker?.id;
      const stored = state
        .issues()
        .find(
          ({ item }) =>
            id !== undefined && item.author?.login === login && readMarker(item.body)?.marker?.id === id,
        );
      return (
        stored?.item.number ?? repo.createIssue({ ...wish, milestone: milestone ?? undefined, as: login })
      );
    },
    async linkIssue(issue, { parent, blockedBy }) {
      const [child, whole] = [state.record(issue), state.record(parent)];
      if (child.kind !== 'issue' || whole.kind !== 'issue') return;
      whole.subIssues = [...new Set([...whole.subIssues, issue])];
      child.blockedBy = [...new Set([...child.blockedBy, ...blockedBy])];
      state.update(child, { mayHaveBlockers: child.blockedBy.length > 0 });
      state.update(whole);
    },
    async editPull(number, changes) {
      const { title, body } = repo.pull(number);
      repo.edit(number, { title: changes.title ?? title, body: changes.body ?? body });
    },
  };
}
