import { expect, test } from 'vitest';
import { type TestClone, table, verdictOn } from './test-clone.ts';

const REFUSED = 'default branch (main)';
const onMain = { branch: 'main', files: { '/clone/a.txt': '' } };

test.each(table`
  git push origin main
  git push -fu origin +main
  git push origin topic main
  git push origin HEAD:main
  git push origin topic:refs/heads/main
  git push origin abc123:heads/main
  git push origin "$SHA:main"
  git push --force-with-lease=main:abc -o ci.skip origin -- main
  git push git@example.test:o/r.git main
  git push origin :main
  git push origin --delete main
  git push origin :
  git push origin 'refs/heads/*:refs/heads/*'
  git push origin {topic,main}
  git push --all
  git push origin --mirror
  git push --mirr origin
  git push --branches
  git push --tags origin main
  git -C src -c a.b=c --no-pager push origin main
  git --git-dir .git --work-tree=. push origin main
  git subtree push --prefix dist origin main
  git checkout main && git push
  git switch -q main; git merge topic; git push origin
  git checkout main -- && git push origin HEAD
  git checkout -B main origin/main && git push -u origin @
  git checkout - && git push
  git checkout main && git checkout topic && git checkout - && git push
  git switch --track origin/main && git push
  git branch -M main && git push origin HEAD
  git rebase topic main && git push
  (cd src && git switch main) && git push
  git checkout other || git checkout main; git push
  if test -f x; then git checkout main; fi; git push
  git checkout main && git push origin "$(git branch --show-current)"
  git -c push.default=matching push
  git config remote.origin.push HEAD:main && git push
  git checkout -b new origin/main && git -c push.default=upstream push
  git -c alias.up=push up origin main
  git -C /plain push
  hub push origin main
`)('from a topic branch, refused: %s', (line) => {
  expect(verdictOn(line)).toContain(REFUSED);
});

test.each(table`
  git push
  git push -u origin HEAD
  git push origin topic
  git push origin main:topic
  git push origin main-menu fix/main domain
  git push origin --delete topic
  git push origin "issue-$N"
  git push origin HEAD:refs/heads/issue-$N-fix
  git push -u origin "$(git rev-parse --abbrev-ref HEAD)"
  git push origin tag main
  git push origin refs/tags/main 'refs/tags/*'
  git push -o main origin topic
  git push main topic
  git push origin master
  git push --dry-run origin main
  git push --help
  git checkout main -- a.txt && git push
  git checkout main && git pull && git checkout topic && git push
  git checkout main && git pull && git checkout - && git merge main && git push
  git -C /plain checkout main && git push
  git fetch origin main:main && git pull origin main && git log main..HEAD
  git stash push -m main
  git commit -m 'Never git push origin main'
  cd "$(git rev-parse --show-toplevel)" && git push
`)('from a topic branch, allowed: %s', (line) => {
  expect(verdictOn(line)).toBe('allowed');
});

test.each(table`
  git push
  git push origin
  git push --force --repo=origin
  git push -u origin HEAD
  cd src && git push
  git checkout a.txt && git push
  git checkout -- b.txt && git push
  git checkout . && git push
  git branch topic && git push
  git push && git checkout -b topic
  git diff --quiet || git checkout -b topic; git push
  if test -f x; then git switch topic; else git push; fi
`)('on the default branch, refused: %s', (line) => {
  expect(verdictOn(line, onMain)).toContain(REFUSED);
});

test.each(table`
  git push origin HEAD:topic
  git push --tags
  git checkout -b topic && git push -u origin HEAD
  git switch -c topic origin/main && git push
  git checkout topic || git checkout -b topic; git push
  if test -f x; then git switch topic && git push; fi
  gh pr checkout 3 && git push
`)('on the default branch, allowed: %s', (line) => {
  expect(verdictOn(line, onMain)).toBe('allowed');
});

test.each(table`
  git push origin "$BRANCH"
  git push origin "HEAD:$(cat branch.txt)"
  git push $ARGS
  git checkout "$BRANCH" && git push
  cd "$SOMEWHERE" && git push
  git clone url copy && cd copy && git push
  git branch | xargs git push origin
  git $COMMAND origin main
`)('a push that cannot be read: %s', (line) => {
  expect(verdictOn(line)).toContain('cannot read');
});

const tracksMain = { 'branch.topic.merge': 'refs/heads/main' };

test.each<[string, TestClone, string]>([
  ['git push', { config: tracksMain }, 'allowed'],
  ['git push', { config: { ...tracksMain, 'push.default': 'upstream' } }, REFUSED],
  ['git push origin topic', { config: { ...tracksMain, 'push.default': 'upstream' } }, REFUSED],
  ['git push origin topic:topic', { config: { ...tracksMain, 'push.default': 'upstream' } }, 'allowed'],
  ['git push', { config: { 'push.default': 'matching' } }, REFUSED],
  ['git push', { config: { 'remote.origin.mirror': 'true' } }, REFUSED],
  ['git push', { config: { 'remote.pushDefault': 'fork', 'remote.fork.push': 'HEAD:main' } }, REFUSED],
  [
    'git push origin topic',
    { config: { 'remote.origin.push': 'refs/heads/topic:refs/heads/main' } },
    REFUSED,
  ],
  ['git ship', { config: { 'alias.ship': '!git add . && git push origin main' } }, REFUSED],
  ['git st', { config: { 'alias.st': 'status' } }, 'allowed'],
  ['git a', { config: { 'alias.a': '!git a' } }, 'cannot read'],
  ['git push', { branch: null }, 'cannot read'],
  ['git push origin trunk', { defaultBranches: ['trunk'] }, 'default branch (trunk)'],
  ['git push origin main', { defaultBranches: ['trunk'] }, 'allowed'],
  ['git push origin master', { defaultBranches: [] }, 'default branch (master)'],
])('%s with %j', (line, clone, verdict) => {
  expect(verdictOn(line, clone)).toContain(verdict);
});
