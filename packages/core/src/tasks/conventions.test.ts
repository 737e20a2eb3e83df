import { expect, test } from 'vitest';
import { DEFAULT_CONFIG } from '../rules/config/config.ts';
import { agentCommitMessage, agentTitle } from '../rules/text/commit-text.ts';
import { inTemplate, readPullTemplate } from './pull-template.ts';
import { readRules } from './rules.ts';

function forgeWith(files: Record<string, string>) {
  return {
    file: async (path) => files[path] ?? null,
    filesUnder: async (folder) => Object.keys(files).filter((path) => path.startsWith(`${folder}/`)),
  };
}

const TEMPLATE = `## Type of change
- [ ] Bug fix

## Description
<!-- Say what and why. -->
Describe your change here.

Fixes # (issue)

## Checklist
- [ ] I added tests
`;

test.each([
  '.github/pull_request_template.md',
  '.github/PULL_REQUEST_TEMPLATE.md',
  '.gitea/Pull_Request_Template.md',
  'docs/pull_request_template.txt',
  'PULL_REQUEST_TEMPLATE.md',
])('the template is found at %s', async (path) => {
  expect(await readPullTemplate(forgeWith({ [path]: '---\nname: x\n---\n## Why\n' }))).toBe('## Why');
});

test('a folder of templates names no default', async () => {
  expect(await readPullTemplate(forgeWith({ '.github/PULL_REQUEST_TEMPLATE/bug.md': '## Bug' }))).toBeNull();
});

test.each([TEMPLATE, `\ufeff${TEMPLATE.replaceAll('\n', '\r\n')}`])(
  'a plain summary goes where the template asks for it, and no box is ticked',
  (template) => {
    expect(inTemplate('Adds sum.', template)).toBe(
      '## Type of change\n- [ ] Bug fix\n\n## Description\nAdds sum.\n\n## Checklist\n- [ ] I added tests',
    );
  },
);

test('a filled template stays as written, and gains the parts that it lacks', () => {
  const filled = '## Type of change\n- [x] Bug fix\n\n### description:\nAdds sum.';
  expect(inTemplate(filled, TEMPLATE)).toBe(`${filled}\n\n## Checklist\n- [ ] I added tests`);
});

test('a template with no place for the summary follows it, once', () => {
  expect(inTemplate('Adds sum.', '- [ ] Tested')).toBe('## What and why\nAdds sum.\n\n- [ ] Tested');
  expect(inTemplate('Adds sum.\n- [x] Tested', '- [ ] Tested')).toBe(
    '## What and why\nAdds sum.\n- [x] Tested',
  );
  expect(inTemplate('Adds sum.', null)).toBe('## What and why\nAdds sum.');
});

test("a commit message keeps the project's form, and cannot close, skip or certify", () => {
  expect(agentCommitMessage('fix(deps): bump @types/node for <br>\r\n\r\nWhy.')).toBe(
    'fix(deps): bump @types/node for <br>\n\nWhy.',
  );
  expect(agentCommitMessage('fix: a [skip ci]\n\nFixes #9\nSigned-off-by: A <a@b>')).toBe(
    'fix: a (skip ci)\n\nFixes issue #9',
  );
  expect([' \n', undefined].map(agentCommitMessage)).toEqual([null, null]);
});

test('a title is one line that makes no draft and fits the forge', () => {
  expect(agentTitle('WIP: feat: add\nsum')).toBe('feat: add sum');
  expect(agentTitle('x'.repeat(1000))).toHaveLength(250);
  expect(agentTitle('[WIP]')).toBeNull();
});

test("the rules hold other tools' instruction files, each text once", async () => {
  const files = {
    'AGENTS.md': 'Tabs.',
    'GEMINI.md': 'Tabs.',
    'CLAUDE.md': 'No classes.',
    '.claude/rules/a.md': 'Test.',
  };
  const [rules] = await readRules(forgeWith(files), DEFAULT_CONFIG);
  expect(rules.text).toBe(
    '==> AGENTS.md\nTabs.\n\n==> CLAUDE.md\nNo classes.\n\n==> .claude/rules/a.md\nTest.',
  );
});
