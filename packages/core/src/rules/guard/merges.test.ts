import { expect, test } from 'vitest';
import { FORGED_STATUS, MERGE } from './refusals.ts';
import { table, verdictOn } from './test-clone.ts';

const files = {
  '/clone/merge.graphql': 'mutation { mergePullRequest(input: {}) { clientMutationId } }',
  '/clone/read.graphql': '{ viewer { login } }',
  '/clone/passed.json': '\uFEFF{"state": "success"}\r\n',
  '/clone/pending.json': '{"state": "pending"}',
};

test.each(table`
  gh pr merge
  gh pr merge 1 --squash --admin
  gh pr merge --auto 1
  tea pulls merge 1
  tea --login work pr m 1
  fj pr merge 1
  curl -X POST https://git.example.invalid/api/v1/repos/o/r/pulls/1/merge
  gh pr merge 1 --body --help
  gh pr merge 1 --disable-auto=false
  gh -R o/r pr merge 1
  gh --repo=o/r pr merge 1
  gh pr -R o/r merge 1
  gh pr --repo o/r merge "$N"
  /usr/local/bin/gh pr merge 1
  gh api -X PUT repos/o/r/pulls/1/merge
  gh api -XPUT /repos/{owner}/{repo}/pulls/1/merge
  gh api repos/o/r/pulls/1/merge --method=put
  gh api --hostname example.test --method PUT "repos/$REPO/pulls/$N/merge?x=1"
  gh api repos/o/r/pulls/1/merge/ -f merge_method=squash
  gh api -X "$METHOD" repositories/7/pulls/1/merge
  gh api -X PUT "$(gh pr view --json url)/pulls/1/merge"
  hub api -X PUT repos/o/r/pulls/1/merge
  curl -X PUT -H "Authorization: token $T" https://api.github.com/repos/o/r/pulls/1/merge
  curl -sSLX PUT "$GITHUB_API_URL/repos/o/r/pulls/1/merge"
  curl --request PUT --url https://example.test/api/v3/repos/o/r/pulls/1/merge
  wget --method=PUT https://api.github.com/repos/o/r/pulls/1/merge
  http PUT https://api.github.com/repos/o/r/pulls/1/merge
  gh api graphql -f query='mutation { mergePullRequest(input: {pullRequestId: "x"}) { clientMutationId } }'
  gh api graphql -f query='mutation { a: enablePullRequestAutoMerge (input: {}) { clientMutationId } }'
  gh api /graphql --raw-field "query=mutation { enqueuePullRequest(input: {pullRequestId: $ID}) { x } }"
  gh api graphql -f query='mutation{mergePullRequest}'
  gh api graphql -F query=@merge.graphql
  gh api graphql -F query=@- <<EOF⏎mutation { mergeBranch(input: {}) { x } }⏎EOF
  echo '{"query":"mutation { mergePullRequest(input: {}) { x } }"}' | gh api graphql --input -
  echo 'mutation { mergePullRequest(input: {}) { x } }' > read.graphql; gh api graphql -F query=@read.graphql
  curl https://api.github.com/graphql -d '{"query":"mutation { mergePullRequest(input: {id: \"x\"}) { x } }"}'
  gh alias set land 'pr merge --squash'
  agent-loop pr review 1 --merge
  agent-loop --repo o/r pr review --merge=anyway 1
  npx -y agent-loop@latest pr review 1 --merge
  node /opt/bin/agent-loop.cjs pr review 1 --merge=passed
`)('a merge: %s', (line) => {
  expect(verdictOn(line, { files })).toBe(MERGE);
});

test.each(table`
  gh api repos/o/r/statuses/abc -f state=success
  gh api -X POST "repos/o/r/statuses/$(git rev-parse HEAD)" -F state=success -f context=ci
  gh api repos/o/r/statuses/abc -f state=pending -f state=success
  gh api repos/o/r/statuses/abc -f state="$STATE"
  gh api repos/o/r/statuses/abc --input passed.json
  gh api repos/o/r/statuses/abc --input missing.json
  gh api -X POST 'repos/o/r/statuses/abc?state=success'
  curl https://api.github.com/repos/o/r/statuses/abc --json '{"state":"success"}'
  curl https://api.github.com/repos/o/r/statuses/abc -d @passed.json
  gh api repos/o/r/check-runs -f name=ci -f conclusion=success
  gh api -X PATCH repos/o/r/check-runs/4 -f conclusion=skipped
  gh api graphql -f query='mutation { createCheckRun(input: {}) { x } }'
`)('a forged status: %s', (line) => {
  expect(verdictOn(line, { files })).toBe(FORGED_STATUS);
});

test.each(table`
  gh api repos/o/r/merges -f base=main -f head=topic
  gh api -X PATCH repos/o/r/git/refs/heads/main -f sha=abc
  gh api -X DELETE repos/o/r/git/refs/heads%2Fmain
  gh api -X PUT repos/o/r/contents/a.txt -f content=eA==
  gh repo sync o/r
`)('a write to the default branch through the API: %s', (line) => {
  expect(verdictOn(line)).toContain('default branch (main)');
});

test.each(table`
  gh pr $ACTION 1
  gh api -X PUT "$URL"
  gh api -X PUT "repos/o/r/$REST"
  gh api graphql -f query="$QUERY"
  gh api graphql -f query="mutation { $BODY }"
  gh api graphql -F query=@missing.graphql
  gh api graphql -f query='mutation { updateRef(input: {}) { x } }'
`)('a request that cannot be read: %s', (line) => {
  expect(verdictOn(line)).toContain('cannot read');
});

test.each(table`
  gh pr view 1 --json mergeable,mergeStateStatus
  gh pr list --search merge
  gh pr merge --help
  gh help pr merge
  gh pr merge 1 --disable-auto
  gh pr comment 1 --body 'Run gh pr merge 1 when you are ready'
  gh pr create --title merge --body "$(cat <<'EOF'⏎Never run \`gh pr merge\` (it's refused).⏎EOF⏎)"
  gh api repos/o/r/pulls/1/merge
  gh api -X GET repos/o/r/pulls/1/merge -f a=b
  gh api "$URL"
  gh api repos/o/r/issues/1/comments -f body='PUT repos/o/r/pulls/1/merge, or mergePullRequest(input)'
  gh api -X PATCH "repos/$REPO/issues/comments/$ID" -f body="$BODY"
  gh api repos/o/r/statuses/abc
  gh api repos/o/r/commits/abc/statuses --jq '.[] | select(.state == "success")'
  gh api repos/o/r/statuses/abc -f state=pending -f description='not a success yet'
  gh api repos/o/r/statuses/abc -f state=failure
  gh api repos/o/r/statuses/abc --input pending.json
  gh api -X POST repos/o/r/check-runs/4/rerequest
  gh api repos/o/r/merges -f base=topic -f head=main
  gh api -X DELETE repos/o/r/git/refs/heads/topic
  gh api -X PUT repos/o/r/contents/a.txt -f branch=topic
  gh api graphql -F query=@read.graphql
  gh api graphql -f query="{ repository(owner: \"$O\") { pullRequest(number: $N) { mergeable } } }"
  gh api graphql -f query='mutation { addComment(input: {body: "mergePullRequest(x)"}) { x } }'
  gh api graphql -f query="mutation { resolveReviewThread(input: {threadId: $ID}) { x } }"
  curl -s https://api.github.com/repos/o/r/pulls/1/merge
  curl -X POST http://localhost:3000/graphql -d "$BODY"
  curl -X POST http://localhost:3000/statuses/1 -d state=success
  gh api -X PATCH "repos/$REPO/issues/$N" -f state=closed
  gh repo sync
  git merge origin/main
  agent-loop pr review 1
  agent-loop local-ci
`)('allowed: %s', (line) => {
  expect(verdictOn(line, { files })).toBe('allowed');
});
