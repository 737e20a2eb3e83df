// Dedups a review of 2,000 findings against a ledger of 2,000, through a commit that moves every line.
import { EMPTY_LEDGER, type Finding, recordFix, recordReview } from '@agent-loop/core/internal';

const COUNT = 2000;
const LIMIT_MS = 1000;
const WORDS_A_FINDING = 30;
const VOCABULARY = 3000;

let seed = 1;
function word(): string {
  seed = (seed * 48_271) % 2_147_483_647;
  return `w${(seed % VOCABULARY).toString(36)}x`;
}

const bodies = Array.from({ length: COUNT }, () => Array.from({ length: WORDS_A_FINDING }, word).join(' '));

function measure(name: string, files: number, lineOf: (index: number) => number): void {
  const review = (shift: number, opening: string): Finding[] =>
    bodies.map((body, index) => ({
      id: String(index),
      path: `src/${index % files}.ts`,
      startLine: lineOf(index) + shift,
      endLine: lineOf(index) + shift + 2,
      side: 'new',
      severity: 'P1',
      isSecurity: false,
      body: opening + body,
      suggestion: null,
    }));
  const patch = (path: string): string =>
    `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n@@ -0,0 +1,5 @@\n${'+new\n'.repeat(5)}`;
  const diff = Array.from({ length: files }, (_, file) => patch(`src/${file}.ts`)).join('');
  const ledger = recordReview(EMPTY_LEDGER, review(0, ''));
  const reworded = review(5, 'Once again: ');

  const started = performance.now();
  const { entries } = recordReview(recordFix(ledger, { commit: 'fix', diff }), reworded);
  const ms = performance.now() - started;
  const recognised = entries
    .slice(COUNT)
    .filter((entry, index) => entry.issue === entries[index]?.issue).length;
  console.log(`${name.padEnd(28)} ${ms.toFixed(0).padStart(5)} ms, ${recognised} of ${COUNT} recognised`);
  if (ms > LIMIT_MS || recognised < COUNT) process.exitCode = 1;
}

measure('over 100 files', 100, (index) => 1 + index);
measure('in one file', 1, (index) => 1 + index);
measure('all on the same three lines', 1, () => 1);
