import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { DEMO_ISSUES, type DemoIssue } from './issues.ts';
import { ATTEMPTS, type Attempt } from './solutions.ts';

const briefSchema = z.object({
  task: z.string(),
  workdir: z.string(),
  issue: z.number().optional(),
  sections: z.array(z.object({ title: z.string() })).default([]),
});
const MAX_EVIDENCE = 2000;

/**
 * The demo's executor and reviewer: takes a brief as JSON, and returns its result. The executor's code is
 * written in advance. The reviewer's verdict is not: it comes from running whatever is in the working copy.
 */
export function playDemoTurn(json: unknown): object {
  const brief = briefSchema.parse(json);
  const issue = DEMO_ISSUES[(brief.issue ?? 0) - 1];
  const blocked = { outcome: 'blocked', reason: `The demo has no script for this ${brief.task} turn.` };
  if (issue === undefined) return blocked;
  if (brief.task === 'review' || brief.task === 'qa') return review(issue, brief.workdir);

  const isSentBack =
    brief.task === 'address' || brief.sections.some(({ title }) => title.includes('refuted'));
  const attempt = ATTEMPTS[issue.module]?.[Number(isSentBack)];
  if (attempt === undefined || !(isSentBack || brief.task === 'implement')) return blocked;
  write(issue, attempt, brief.workdir);
  const criteria = issue.criteria.map(({ text, test }) => ({
    criterion: text,
    evidence: `Test "${test}"`,
    check: `node --test-name-pattern='${test}' test/${issue.module}.test.js`,
  }));
  return { outcome: 'done', summary: attempt.summary, criteria };
}

function write(issue: DemoIssue, attempt: Attempt, workdir: string): void {
  const imports = `import assert from 'node:assert/strict';
import test from 'node:test';
import { ${issue.exportName} } from '../src/${issue.module}.js';
`;
  const tests = Object.entries(attempt.tests).map(
    ([name, body]) => `\ntest('${name}', () => {\n  ${body}\n});\n`,
  );
  writeFileSync(join(workdir, 'src', `${issue.module}.js`), attempt.source);
  writeFileSync(join(workdir, 'test', `${issue.module}.test.js`), imports + tests.join(''));
}

function review(issue: DemoIssue, workdir: string): object {
  const testFile = `test/${issue.module}.test.js`;
  const tests = runNode(workdir, [testFile]);
  if (!tests.hasPassed) {
    return { outcome: 'findings', findings: [{ title: `\`${testFile}\` fails`, evidence: tests.output }] };
  }
  const findings: object[] = [];
  const criteria = [];
  for (const { text, test, probe } of issue.criteria) {
    const program = `import { ${issue.exportName} } from './src/${issue.module}.js';
      console.log(JSON.stringify(${probe.expression}));`;
    const actual = runNode(workdir, ['--input-type=module', '--eval', program]).output;
    const expected = JSON.stringify(probe.expected);
    const seen = `I ran \`${probe.expression}\` and got \`${actual}\``;
    if (actual === expected) criteria.push({ criterion: text, evidence: `Test "${test}" passes. ${seen}.` });
    else {
      const evidence = `${seen}, not \`${expected}\`. The test "${test}" passes all the same.`;
      const path = `test/repro-${findings.length + 1}.js`;
      writeFileSync(join(workdir, path), reproOf(issue, probe.expression, expected));
      findings.push({
        title: `Not met: ${text}`,
        evidence,
        repro: { command: `node ${path}`, files: [path] },
      });
    }
  }
  if (findings.length > 0) return { outcome: 'findings', findings };
  return { outcome: 'approve', summary: 'The tests pass, and so do inputs of my own.', criteria };
}

function reproOf({ exportName, module }: DemoIssue, expression: string, expected: string): string {
  return `import { ${exportName} } from '../src/${module}.js';

const actual = JSON.stringify(${expression});
console.log(actual);
process.exitCode = actual === '${expected}' ? 0 : 1;
`;
}

function runNode(cwd: string, args: string[]): { hasPassed: boolean; output: string } {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
  const output = status === 0 ? stdout : stdout + stderr;
  return { hasPassed: status === 0, output: output.trim().slice(-MAX_EVIDENCE) };
}
