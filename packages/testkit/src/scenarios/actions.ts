// The steps that change the repository.
import * as z from 'zod';
import { HIDEABLE } from './stage.ts';
import { known, type NamedPost, type Words, type World } from './world.ts';

const UNITS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const PATH = 'src/app.js';
const FOR_EVER = 1e9;

const sentState = z.enum(['APPROVED', 'CHANGES_REQUESTED', 'COMMENTED', 'DISMISSED']);
const statusState = z.enum(['pending', 'success', 'failure', 'error']);

function duration(text: string): number {
  const [, count, unit = ''] = /^(\d+)([smhd])$/.exec(text) ?? [];
  return Number(count) * known(UNITS[unit], 'a duration such as 5m');
}

function remember(world: World, words: Words, post: NamedPost): void {
  world.posts.set(words.option('name') ?? 'last', post);
}

function hasFlag(words: Words, key: string): boolean {
  return words.option(key) === 'yes';
}

function commitIn(world: World, words: Words): string | number {
  const name = words.option('commit');
  return name === undefined ? world.numberIn(words) : world.commit(name);
}

function rewrite(world: World, name: string, change: (body: string) => string): unknown {
  const post = world.post(name);
  post.body = change(post.body);
  return world.stage.people.editComment(post.id, post.body);
}

export const ACTIONS: Record<string, (world: World, words: Words) => unknown> = {
  config: ({ stage }, words) =>
    stage.people.push('main', { 'AGENTS.md': `## Agent loop\n\n${words.rest().join('\n')}\n` }),
  file: ({ stage }, words) => stage.people.push('main', { [words.next()]: words.rest()[0] ?? null }),
  async base(world, words) {
    const name = words.next();
    world.commits.set(name, await world.stage.people.push('main', { [`${name}.txt`]: `${name}\n` }));
  },
  protect: ({ stage }, words) =>
    stage.people.protect('main', {
      requiredChecks: words.list('checks'),
      requiredApprovals: Number(words.option('approvals') ?? 0),
      mustBeUpToDate: hasFlag(words, 'up-to-date'),
      mustResolveThreads: hasFlag(words, 'resolve-threads'),
      mustBeSigned: hasFlag(words, 'signed'),
    }),
  wait: ({ stage }, words) => stage.clock.advance(duration(words.next())),

  async issue(world, words) {
    const text = { title: 'An issue', body: words.rest()[0] ?? '' };
    world.subject = await world.stage.people.createIssue({
      ...text,
      as: words.option('as'),
      labels: words.list('labels'),
      milestone: words.option('milestone'),
      blockedBy: words.list('blocked-by')?.map(Number),
      subIssues: words.list('sub-issues')?.map(Number),
      assignees: words.list('assignees'),
    });
    world.issues.set(world.subject, text);
  },
  async pull(world, words) {
    const { people } = world.stage;
    const name = words.next();
    world.subject = await people.openPull({
      title: 'A change',
      body: world.bodyOf(words.rest()[0] ?? '', words),
      as: words.option('as'),
      draft: hasFlag(words, 'draft'),
      fork: hasFlag(words, 'fork'),
    });
    world.commits.set(name, (await people.pull(world.subject)).head);
  },
  async pulls({ stage }, words) {
    for (let count = Number(words.next()); count > 0; count--) await stage.people.openPull();
  },
  async describe(world, words) {
    const [number, body] = [world.numberIn(words), words.next()];
    await world.stage.people.edit(number, { body });
    const issue = world.issues.get(number);
    if (issue) issue.body = body;
  },
  draft: (world, words) => world.stage.people.edit(world.numberIn(words), { draft: words.next() === 'yes' }),
  label: (world, words) => world.stage.people.addLabel(world.numberIn(words), words.next()),
  unlabel: (world, words) => world.stage.people.removeLabel(world.numberIn(words), words.next()),
  close: (world, words) => world.stage.people.close(world.numberIn(words)),
  reopen: (world, words) => world.stage.people.reopen(world.numberIn(words)),
  merge: (world, words) => world.stage.people.merge(world.numberIn(words)),
  conflict: (world, words) => world.stage.conflict(world.numberIn(words)),

  async push(world, words) {
    const { people, clock } = world.stage;
    const name = words.next();
    const age = words.option('backdated');
    const options = { force: hasFlag(words, 'force'), date: age ? clock.now() - duration(age) : undefined };
    const files = { [words.option('file') ?? `${name}.txt`]: words.option('text') ?? `${name}\n` };
    world.commits.set(name, await people.pushToPull(world.numberIn(words), files, options));
  },
  async check(world, words) {
    const [name, result] = [words.next(), words.next()];
    const id = await world.stage.people.setCheck(commitIn(world, words), {
      name,
      conclusion: result === 'running' ? undefined : result,
      app: words.option('app'),
      workflow: words.option('workflow'),
      event: words.option('event'),
    });
    world.runs.set(name, id);
  },
  status: (world, words) =>
    world.stage.people.setStatus(commitIn(world, words), {
      context: words.next(),
      state: statusState.parse(words.next()),
    }),

  async comment(world, words) {
    const [number, body] = [world.numberIn(words), world.bodyOf(words.next(), words)];
    const id = await world.stage.people.comment(number, body, { as: words.option('as') });
    remember(world, words, { id, body, place: world.issues.has(number) ? 'issue' : 'comment' });
  },
  async proof(world, words) {
    const body = world.proofBody(words.next(), words.rest());
    const id = await world.stage.people.comment(world.numberIn(words), body, { as: words.option('as') });
    remember(world, words, { id, body, place: 'comment' });
  },
  async inline(world, words) {
    const body = world.bodyOf(words.next(), words);
    const comment = { path: PATH, line: 3, body, as: words.option('as') };
    const id = await world.stage.people.inlineComment(world.numberIn(words), comment);
    remember(world, words, { id, body, place: 'inline' });
  },
  async reply(world, words) {
    const [thread, body] = [world.post(words.next()), world.bodyOf(words.next(), words)];
    const id = await world.stage.people.reply(world.numberIn(words), thread.id, body, {
      as: words.option('as'),
    });
    remember(world, words, { id, body, place: 'inline' });
  },
  resolve: (world, words) =>
    world.stage.people.resolveThread(world.numberIn(words), world.post(words.next()).id),
  async review(world, words) {
    const state = sentState.or(z.literal('PENDING')).parse(words.next());
    const [body = ''] = words.rest();
    const [inline, thread] = [words.option('inline'), words.option('thread')];
    const inReplyTo = thread === undefined ? undefined : world.post(thread).id;
    const comments = inline === undefined ? [] : [{ path: PATH, line: 3, body: inline, inReplyTo }];
    const id = await world.stage.people.review(world.numberIn(words), {
      state,
      body,
      comments,
      as: words.option('as'),
    });
    remember(world, words, { id, body, place: 'review' });
  },
  'set-review': (world, words) =>
    world.stage.people.setReviewState(
      world.numberIn(words),
      world.post(words.next()).id,
      sentState.parse(words.next()),
    ),
  edit: (world, words) => rewrite(world, words.next(), () => words.next()),
  replace: (world, words) => rewrite(world, words.next(), (body) => body.replace(words.next(), words.next())),
  delete: (world, words) => world.stage.people.deleteComment(world.post(words.next()).id),

  async hide(world, words) {
    const [what, { people }, number] = [words.next(), world.stage, world.numberIn(words)];
    if (what === 'mergeability') {
      await people.delayMergeable(number, FOR_EVER);
      world.undo.set(what, () => people.delayMergeable(number, 0));
    } else {
      const undo =
        what === 'pushes' ? await people.lagHead(number) : world.stage.hide(z.enum(HIDEABLE).parse(what));
      world.undo.set(what, undo);
    }
  },
  show: (world, words) => known(world.undo.get(words.next()), 'the step that hid it')(),
  write: ({ stage }, words) => known(stage.process, 'the tag (process)').write(words.next(), words.next()),
  git: ({ stage }, words) => known(stage.process, 'the tag (process)').git(words.rest()),
  until: ({ stage }, words) => known(stage.process, 'the tag (process)').untilExists(words.next()),
};
