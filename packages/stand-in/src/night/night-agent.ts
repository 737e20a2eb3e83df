import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { type Piece, STORIES, type Story } from './stories.ts';

const briefSchema = z.object({
  task: z.string(),
  workdir: z.string(),
  sections: z.array(z.object({ title: z.string(), text: z.string() })),
});
type Brief = z.infer<typeof briefSchema>;

const SLOW_STEPS = [
  'Reading src/format.js',
  'Looking for other uses of dates',
  '$ node --test',
  'Thinking about leap years',
];
/** Made up, and a little different for each issue. */
const CENTS: Record<string, number> = { implement: 42, address: 18, plan: 11, review: 14 };
const SLOW_ROUNDS = 75;
const SLOW_STEP_MS = 4000;

/** The agents of the board's demo. The code is written in advance, and the reviewer runs it. */
export async function playNightTurn(json: unknown): Promise<object> {
  const brief = briefSchema.parse(json);
  const issue = brief.sections.find(({ title }) => /^(?:Open: i|I)ssue #/.test(title))?.text ?? '';
  const stories = STORIES.flatMap((story) => [story, ...(story.parts ?? [])]);
  const story = stories.find(({ title }) => issue.startsWith(`${title}\n`));
  if (story === undefined) return { outcome: 'blocked', reason: 'The demo has no script for this issue.' };
  if (story.isSlow && process.env.DEMO_PLAN === 'limited') throw new Error('usage limit reached');
  console.log(`cost ${(((CENTS[brief.task] ?? 0) + story.title.length) / 100).toFixed(2)}`);
  return playTask(story, brief);
}

async function playTask(story: Story, brief: Brief): Promise<object> {
  if (brief.task === 'review') return review(story, brief);
  if (brief.task === 'address') return address(story, brief);
  if (brief.task === 'plan') return plan(story);
  if (story.parts) {
    const issues = story.parts.map(({ title, body }, index) => ({
      title,
      body,
      dependsOn: index > 0 ? [index - 1] : [],
    }));
    return { outcome: 'split', summary: 'The lines and the sum can be reviewed apart.', issues };
  }
  const hasSpoken = brief.sections.some(({ text }) => /^\[executor\] (?!Claimed)/.test(text));
  if (story.first && !hasSpoken) return story.first;
  if (story.isSlow && !hasSpoken) await dawdle();
  return implement(story, brief);
}

function plan({ piece }: Story): object {
  const approach = [
    `1. Add \`${piece.name}\` in a module of its own, \`src/${piece.name}.js\`.`,
    `2. Test that \`${piece.test[0]}\` gives ${piece.test[1]}.`,
    '3. Leave **invoices that were already sent** as they are.',
  ].join('\n');
  return { outcome: 'planned', plan: approach, criteria: [{ criterion: piece.criterion }] };
}

async function dawdle(): Promise<void> {
  for (let round = 0; round < SLOW_ROUNDS; round++) {
    for (const step of SLOW_STEPS) {
      console.log(step);
      await sleep(SLOW_STEP_MS);
    }
  }
}

function implement({ title, piece, flaw, ci }: Story, { workdir }: Brief): object {
  const file = `test/${piece.name}.test.js`;
  write(workdir, `src/${piece.name}.js`, flaw?.source ?? piece.source);
  write(workdir, file, testFile(piece, [piece.criterion, piece.test]));
  // A change on the way that no test notices.
  if (flaw)
    write(
      workdir,
      'src/format.js',
      "export function format(cents) {\n  return '$' + (cents / 100).toFixed(2);\n}\n",
    );
  return {
    outcome: 'done',
    title,
    summary: `Adds \`${piece.name}\`, with a test.${flaw ? ' Amounts now show their currency too.' : ''}`,
    criteria: [{ criterion: piece.criterion, evidence: file, check: ci ? undefined : `node --test ${file}` }],
  };
}

function address({ piece, flaw, ci }: Story, { workdir, sections }: Brief): object {
  if (ci?.failure && !sections.some(({ title }) => /^Open: .*operator/.test(title))) {
    return { outcome: 'done', summary: `No change of mine can mend this. The log says: \`${ci.failure}\`` };
  }
  if (flaw && sections.some(({ title }) => title.startsWith('Open: findings'))) {
    write(workdir, `src/${piece.name}.js`, piece.source);
    write(
      workdir,
      `test/${piece.name}.test.js`,
      testFile(piece, [piece.criterion, piece.test], ['The last day counts', flaw.probe]),
    );
    return { outcome: 'done', summary: 'The tenth day counts now, and the input that showed it is a test.' };
  }
  appendFileSync(join(workdir, 'NOTES.md'), `- The operator asked for a change to \`${piece.name}\`.\n`);
  return {
    outcome: 'done',
    summary: 'A scripted agent cannot read your words, so it noted the request in `NOTES.md`.',
  };
}

function review({ piece, flaw, byHand }: Story, { workdir }: Brief): object {
  if (flaw) {
    const file = 'test/review.test.js';
    write(workdir, file, testFile(piece, [flaw.title, flaw.probe]));
    if (spawnSync(process.execPath, ['--test', file], { cwd: workdir }).status !== 0) {
      const evidence = `\`${flaw.probe[0]}\` does not give ${flaw.probe[1]}.`;
      const repro = { command: `node --test ${file}`, files: [file] };
      return { outcome: 'findings', findings: [{ title: flaw.title, evidence, repro }] };
    }
  }
  const criteria = [{ criterion: piece.criterion, evidence: `test/${piece.name}.test.js` }];
  return {
    outcome: 'approve',
    summary: 'It does what the issue asks.',
    criteria,
    beforeMerge: byHand ? [byHand] : [],
  };
}

function testFile({ name }: Piece, ...tests: [title: string, test: Piece['test']][]): string {
  const imports = `import assert from 'node:assert/strict';\nimport test from 'node:test';\nimport { ${name} } from '../src/${name}.js';\n`;
  const bodies = tests.map(
    ([title, [call, expected]]) =>
      `\ntest('${title}', () => {\n  assert.equal(${call}, ${JSON.stringify(expected)});\n});\n`,
  );
  return imports + bodies.join('');
}

function write(workdir: string, path: string, text: string): void {
  mkdirSync(dirname(join(workdir, path)), { recursive: true });
  writeFileSync(join(workdir, path), text);
}
