// Stand-ins for the review bots. Each writes the format that its bot was seen to post, in memory or on the stand-in forge.

export interface Remark {
  path: string;
  line: number;
  title: string;
  blocks: boolean;
}

const image = (alt: string) => `<img alt="${alt}" src="https://assets.example/badges/level.svg">`;

function thread(repo, pull: number, as: string, { path, line }: Remark, body: string): number {
  return repo.inlineComment(pull, { path, line, body, as });
}

/** `review` posts a whole review of the head, `start` shows that one is running, and `refuse` declines. */
export const STAND_IN_BOTS = {
  greptile: {
    as: 'greptile-apps[bot]',
    mention: '@greptile',
    start: (repo, pull) => repo.setCheck(pull, { name: 'Greptile Review', app: 'greptile-apps' }),
    refuse(repo, pull) {
      repo.review(pull, { body: 'Your trial has ended.', as: this.as });
    },
    review(repo, pull, remarks: Remark[]) {
      for (const each of remarks)
        thread(repo, pull, this.as, each, `${image(each.blocks ? 'P1' : 'P2')} **${each.title}**`);
      const score = remarks.some(({ blocks }) => blocks) ? 2 : 5;
      const footer = `<sub>Last reviewed commit: ${repo.pull(pull).head}</sub>`;
      repo.comment(pull, `<h3>Confidence Score: ${score}/5</h3>\n\n${footer}`, { as: this.as });
      repo.setCheck(pull, { name: 'Greptile Review', app: 'greptile-apps', conclusion: 'success' });
    },
  },
  coderabbit: {
    as: 'coderabbitai[bot]',
    mention: '@coderabbitai review',
    walkthrough(repo, pull, text: string) {
      const body = `<!-- This is an auto-generated comment: summarize by coderabbit.ai -->\n${text}`;
      const earlier = repo.comments(pull).find(({ author }) => author.login === this.as);
      if (earlier) repo.editComment(earlier.id, body);
      else repo.comment(pull, body, { as: this.as });
    },
    notice(repo, pull, kind: string) {
      const range = `Reviewing files that changed from the base of the PR and between abcdef1 and ${repo.pull(pull).head}.`;
      const mark = `auto-generated comment: ${kind} by coderabbit.ai -->`;
      this.walkthrough(repo, pull, `<!-- This is an ${mark}\n> ${range}\n<!-- end of ${mark}`);
    },
    start(repo, pull) {
      this.notice(repo, pull, 'review in progress');
    },
    refuse(repo, pull) {
      this.notice(repo, pull, 'rate limited');
      repo.setStatus(pull, { context: 'CodeRabbit', state: 'success' });
    },
    review(repo, pull, remarks: Remark[]) {
      for (const each of remarks) {
        const labels = `_🎯 Functional Correctness_ | _${each.blocks ? '🟠 Major' : '🟡 Minor'}_`;
        thread(repo, pull, this.as, each, `${labels}\n\n**${each.title}**`);
      }
      if (remarks.length > 0)
        repo.review(pull, { body: `**Actionable comments posted: ${remarks.length}**`, as: this.as });
      const range = `Reviewing files that changed from the base of the PR and between abcdef1 and ${repo.pull(pull).head}.`;
      const clean = `No actionable comments were generated in the recent review. 🎉\n\n${range}`;
      this.walkthrough(repo, pull, remarks.length > 0 ? '## Walkthrough' : clean);
    },
  },
  copilot: {
    as: 'copilot-pull-request-reviewer[bot]',
    mention: null,
    run: { name: 'copilot-pull-request-reviewer', workflow: 'Copilot code review', event: 'dynamic' },
    start(repo, pull) {
      repo.setCheck(pull, this.run);
    },
    refuse(repo, pull) {
      const body =
        'Copilot was unable to review this pull request because the requester is over their quota limit.';
      repo.review(pull, { body, as: this.as });
    },
    review(repo, pull, remarks: Remark[]) {
      const items = remarks.map((each) => {
        const id = thread(repo, pull, this.as, each, each.title);
        return `- ${image(each.blocks ? 'High severity' : 'Low severity')} [${each.title}](#discussion_r${id})`;
      });
      const open = `### 🟡 Changes recommended\n\n<details open>\n<summary><strong>${items.length} open issues</strong></summary>\n\n${items.join('\n')}\n</details>`;
      const verdict = items.length > 0 ? open : '### 🟢 Approval recommended\n\n**No open issues**';
      repo.review(pull, { body: `<!-- ccr-overview-v2 -->\n\n${verdict}`, as: this.as });
      repo.setCheck(pull, { ...this.run, conclusion: 'success' });
    },
  },
  codex: {
    as: 'chatgpt-codex-connector[bot]',
    mention: '@codex review',
    start(repo, pull) {
      const row = `| 📝 **Code Review** | 🔄 **Running** | \`${repo.pull(pull).head.slice(0, 7)}\` | PR opened |`;
      repo.comment(pull, `<!-- codex-pull-request-review-summary -->\n\n${row}`, { as: this.as });
    },
    refuse(repo, pull) {
      repo.comment(pull, 'You have reached your Codex usage limits for code reviews.', { as: this.as });
    },
    review(repo, pull, remarks: Remark[]) {
      for (const each of remarks) {
        const badge = `![${each.blocks ? 'P1' : 'P2'} Badge](https://badges.example/level)`;
        thread(repo, pull, this.as, each, `**<sub><sub>${badge}</sub></sub>  ${each.title}**`);
      }
      const commit = `**Reviewed commit:** \`${repo.pull(pull).head.slice(0, 10)}\``;
      if (remarks.length > 0) repo.review(pull, { body: `\n### 💡 Codex Review\n\n${commit}`, as: this.as });
      else repo.comment(pull, `Codex Review: Didn't find any major issues.\n\n${commit}`, { as: this.as });
    },
  },
  bugbot: {
    as: 'cursor[bot]',
    mention: '@cursor review',
    start: (repo, pull) => repo.setCheck(pull, { name: 'Cursor Bugbot', app: 'cursor' }),
    refuse(repo, pull) {
      repo.comment(pull, "<h3>Bugbot couldn't run - usage limit reached</h3>", { as: this.as });
      repo.setCheck(pull, { name: 'Cursor Bugbot', app: 'cursor', conclusion: 'neutral' });
    },
    review(repo, pull, remarks: Remark[]) {
      for (const each of remarks)
        thread(
          repo,
          pull,
          this.as,
          each,
          `### ${each.title}\n\n**${each.blocks ? 'High' : 'Low'} Severity**`,
        );
      const found = `found ${remarks.length} potential issues.`;
      if (remarks.length > 0)
        repo.review(pull, {
          body: `<!-- BUGBOT_REVIEW -->\nCursor Bugbot has reviewed your changes and ${found}`,
          as: this.as,
        });
      const summary = `**Final Result:** Bugbot completed review ${remarks.length > 0 ? `and ${found}` : '- no issues found!'}`;
      repo.setCheck(pull, {
        name: 'Cursor Bugbot',
        app: 'cursor',
        conclusion: remarks.length > 0 ? 'neutral' : 'success',
        summary,
      });
    },
  },
};
