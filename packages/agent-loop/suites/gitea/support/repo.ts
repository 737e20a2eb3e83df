import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Files } from '@agent-loop/stand-in';
import { call, ensureUser } from './accounts.ts';
import { branchesOf, pushCommit, withoutHooks } from './branches.ts';

const DRAFT = 'WIP: ';
const EVENTS = {
  COMMENTED: 'COMMENT',
  CHANGES_REQUESTED: 'REQUEST_CHANGES',
  APPROVED: 'APPROVED',
  PENDING: 'PENDING',
};
const STATES = { success: 'success', skipped: 'skipped', neutral: 'warning' };

type Actor = { as?: string };

export function newRepoName(owner = 'operator'): string {
  return `${owner}/widgets-${randomBytes(4).toString('hex')}`;
}

/**
 * A private repository on the real server, as its people use it. The methods are named as the stand-in's are, and
 * each resolves once the server has stored the change. `teammate` may write, and any other login only read.
 */
export class GiteaRepo {
  private readonly guests = new Map<string, Promise<unknown>>();
  private readonly places = new Map<number, object>();
  private lastNumber = 0;

  constructor(readonly name: string) {}

  static async create(files: Files, name = newRepoName()): Promise<GiteaRepo> {
    const [owner, repo] = name.split('/');
    if (owner === 'operator') await ensureUser(owner);
    await call('POST', `admin/users/${owner}/repos`, { name: repo, private: true, default_branch: 'main' });
    const created = new GiteaRepo(name);
    await created.untilDigested(await created.push('main', files));
    return created;
  }

  /** `path` is relative to the repository. */
  async api(method: string, path: string, data?: object, { as = 'operator' }: Actor = {}) {
    await this.admit(as);
    return call(method, ['repos', this.name, path].filter(Boolean).join('/'), data, as);
  }

  async admit(login: string): Promise<void> {
    if (login === 'operator') return;
    const permission = login === 'teammate' ? 'write' : 'read';
    const add = () => call('PUT', `repos/${this.name}/collaborators/${login}`, { permission });
    if (!this.guests.has(login)) this.guests.set(login, ensureUser(login).then(add));
    await this.guests.get(login);
  }

  async createIssue({
    title,
    body,
    as,
    labels = [],
    milestone,
    blockedBy = [],
    assignees = [],
  }): Promise<number> {
    const { number } = await this.api('POST', 'issues', { title, body }, { as });
    for (const label of labels) await this.addLabel(number, label);
    for (const login of assignees) await this.admit(login);
    if (assignees.length > 0) await this.api('PATCH', `issues/${number}`, { assignees });
    if (milestone) {
      const found = await this.api('GET', `milestones/${milestone}`).catch(() => null);
      const { id } = found ?? (await this.api('POST', 'milestones', { title: milestone }));
      await this.api('PATCH', `issues/${number}`, { milestone: id });
    }
    const [owner, repo] = this.name.split('/');
    for (const index of blockedBy)
      await this.api('POST', `issues/${number}/dependencies`, { owner, repo, index });
    this.lastNumber = number;
    return number;
  }

  async openPull({ title = 'A change', body = '', as, draft, fork, ...wish } = {}): Promise<number> {
    const { branch = `change-${this.lastNumber + 1}`, files = { [`${branch}.txt`]: 'A change\n' } } = wish;
    const author = as ?? (fork ? 'stranger' : 'operator');
    if (fork) {
      const copy = await this.api('POST', 'forks', {}, { as: author });
      await pushCommit({ repo: copy.full_name, branch, files });
    } else if (!branchesOf(this.name).has(branch)) await this.push(branch, files);
    const pull = {
      title: draft ? DRAFT + title : title,
      body,
      base: 'main',
      head: fork ? `${author}:${branch}` : branch,
    };
    const opened = await withoutHooks(this.name, () => this.api('POST', 'pulls', pull, { as: author }));
    this.lastNumber = opened.number;
    return this.lastNumber;
  }

  async pull(number: number) {
    const pull = await this.api('GET', `pulls/${number}`);
    return { ...pull, head: pull.head.sha, branch: pull.head.label, headRepo: pull.head.repo?.full_name };
  }

  async edit(number: number, { draft, ...text }): Promise<void> {
    const title = (await this.api('GET', `issues/${number}`)).title.replace(DRAFT, '');
    await this.api(
      'PATCH',
      `issues/${number}`,
      draft === undefined ? text : { title: draft ? DRAFT + title : title },
    );
  }

  close = (number: number) => this.api('PATCH', `issues/${number}`, { state: 'closed' });
  reopen = (number: number) => this.api('PATCH', `issues/${number}`, { state: 'open' });
  comments = (number: number) => this.api('GET', `issues/${number}/comments`);
  editComment = (id: number, body: string) => this.api('PATCH', `issues/comments/${id}`, { body });
  deleteComment = (id: number) => this.api('DELETE', `issues/comments/${id}`);

  async labels(number: number): Promise<string[]> {
    return (await this.api('GET', `issues/${number}/labels`)).map(({ name }) => name);
  }

  async addLabel(number: number, name: string): Promise<void> {
    await this.api('POST', `issues/${number}/labels`, { labels: [await this.labelId(name)] });
  }

  async removeLabel(number: number, name: string): Promise<void> {
    await this.api('DELETE', `issues/${number}/labels/${await this.labelId(name)}`);
  }

  async comment(number: number, body: string, actor: Actor = {}): Promise<number> {
    return (await this.api('POST', `issues/${number}/comments`, { body }, actor)).id;
  }

  async review(number: number, { state = 'COMMENTED', body = '', comments = [], as } = {}): Promise<number> {
    const placed = comments.map(({ path, line, body }) => ({ path, new_position: line, body }));
    // The API takes neither of these without a text, and thanks is one that needs no answer.
    const review = {
      event: EVENTS[state],
      body: body || (['PENDING', 'CHANGES_REQUESTED'].includes(state) ? 'Thanks' : ''),
      comments: placed,
    };
    return (await this.api('POST', `pulls/${number}/reviews`, review, { as })).id;
  }

  async setReviewState(number: number, id: number, state: string): Promise<void> {
    const path = `pulls/${number}/reviews/${id}`;
    if (state === 'DISMISSED') return this.api('POST', `${path}/dismissals`, { message: 'Dismissed' });
    const { body, user } = await call('GET', `repos/${this.name}/${path}`);
    await this.api('POST', path, { event: EVENTS[state], body }, { as: user.login });
  }

  async inlineComment(number: number, { as, ...comment }): Promise<number> {
    const review = await this.review(number, { comments: [comment], as });
    const [{ id }] = await this.api('GET', `pulls/${number}/reviews/${review}/comments`);
    this.places.set(id, comment);
    return id;
  }

  reply(number: number, to: number, body: string, { as }: Actor = {}): Promise<number> {
    return this.inlineComment(number, { ...this.places.get(to), body, as });
  }

  push(branch: string, files: Files = {}): Promise<string> {
    return pushCommit({ repo: this.name, branch, files });
  }

  untilDigested(commit: string): Promise<void> {
    return eventually(async () =>
      JSON.stringify(await this.api('GET', 'activities/feeds?limit=3')).includes(commit),
    );
  }

  async pushToPull(
    number: number,
    files: Files,
    options: { force?: boolean; date?: number } = {},
  ): Promise<string> {
    const { headRepo, branch, state } = await this.pull(number);
    return withoutHooks(this.name, async () => {
      const head = await pushCommit({ repo: headRepo, branch, files, ...options });
      const isListed = async () =>
        JSON.stringify(await this.api('GET', `issues/${number}/timeline`)).includes(head);
      if (state === 'open') await eventually(isListed);
      return head;
    });
  }

  merge(number: number): Promise<void> {
    const tryIt = () => this.api('POST', `pulls/${number}/merge`, { Do: 'merge' }).then(() => true);
    return eventually(() =>
      tryIt().catch((error) => (/again later/.test(error.message) ? false : Promise.reject(error))),
    );
  }

  /** `target` is a pull request, for its head, or a commit. */
  async setStatus(target: number | string, { context, state, url = '' }): Promise<number> {
    const commit = typeof target === 'number' ? (await this.pull(target)).head : target;
    return (await this.api('POST', `statuses/${commit}`, { context, state, target_url: url })).id;
  }

  /** A status in the form that Gitea Actions gives one. */
  setCheck(
    target: number | string,
    { name = 'test', conclusion, workflow = 'CI', event = 'pull_request' } = {},
  ) {
    const state = conclusion === undefined ? 'pending' : (STATES[conclusion] ?? 'failure');
    const url = `/${this.name}/actions/runs/1/jobs/0`;
    return this.setStatus(target, { context: `${workflow} / ${name} (${event})`, state, url });
  }

  protect(branch: string, { requiredChecks = [], requiredApprovals, mustBeUpToDate, mustBeSigned }) {
    return this.api('POST', 'branch_protections', {
      rule_name: branch,
      enable_push: true,
      enable_status_check: requiredChecks.length > 0,
      status_check_contexts: requiredChecks.map((name) => `* / ${name} (*)`),
      required_approvals: requiredApprovals,
      block_on_outdated_branch: mustBeUpToDate,
      require_signed_commits: mustBeSigned,
    });
  }

  private async labelId(name: string): Promise<number> {
    const found = (await this.api('GET', 'labels')).find((label) => label.name === name);
    return (found ?? (await this.api('POST', 'labels', { name, color: '#ffffff' }))).id;
  }
}

/** Asks a busy server less often. The test's own deadline ends it. */
export async function eventually(isSo: () => unknown): Promise<void> {
  for (let askedAt = Date.now(); !(await isSo()); askedAt = Date.now())
    await sleep(250 + 3 * (Date.now() - askedAt));
}
