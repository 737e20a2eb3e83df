import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Scenario } from '@agent-loop/testkit/internal';
import { expect, test } from 'vitest';
import { readScenarios, SPEC_FOLDER } from './spec-files.ts';

const MAX_DIFFERING_STEPS = 2;

const spec = readFileSync(join(SPEC_FOLDER, 'SPEC.md'), 'utf8');
const scenarios = readScenarios();

function problemsOf(text: string, all: Scenario[]): string[] {
  const rules = text.match(/(?<=^\*\*)[A-Z]+-\d+(?=\.\*\*)/gm) ?? [];
  const cited = [
    ...(text.match(/\b(?!SHA-|UTF-)[A-Z]{2,}-\d+\b/g) ?? []),
    ...all.flatMap(({ rules }) => rules),
  ];
  const lack = (rule: string, among: Scenario[]): boolean => !among.some(({ rules }) => rules.includes(rule));
  const pairs = all.filter(({ isPair }) => isPair);
  return [
    ...rules.filter((rule, index) => rules.indexOf(rule) !== index).map((rule) => `${rule} stands twice`),
    ...cited.filter((rule) => !rules.includes(rule)).map((rule) => `${rule} does not exist`),
    ...rules.filter((rule) => lack(rule, all)).map((rule) => `${rule} has no scenario`),
    ...rules
      .filter((rule) => rule.startsWith('READY') && lack(rule, pairs))
      .map((rule) => `${rule} has no pair`),
    ...pairs
      .filter(({ steps }) => steps.filter(({ only }) => only !== null).length > MAX_DIFFERING_STEPS)
      .map(({ title }) => `the runs of "${title}" differ in too much`),
  ];
}

test('every rule has a scenario, every readiness rule a pair, and every citation a rule', () => {
  expect(problemsOf(spec, scenarios)).toEqual([]);
});

test('the check sees a new rule, a lost pair and a wrong citation', () => {
  expect(problemsOf(`${spec}\n**PICK-99.** See POLL-99.`, scenarios)).toEqual([
    'POLL-99 does not exist',
    'PICK-99 has no scenario',
  ]);
  const unpaired = scenarios.map((one) => (one.rules.includes('READY-8') ? { ...one, isPair: false } : one));
  expect(problemsOf(spec, unpaired)).toEqual(['READY-8 has no pair']);
});

test('the specification names every code that readiness can give', () => {
  const core = join(SPEC_FOLDER, '../packages/core/src');
  const source = readdirSync(core, { recursive: true, encoding: 'utf8' })
    .filter((file) => /^rules\/readiness\/.*(?<!\.test)\.ts$|reasons\.ts$/.test(file))
    .map((file) => readFileSync(join(core, file), 'utf8'))
    .join('');
  const codes = [...source.matchAll(/(?:code: |halt\()'([a-z-]+)'/g)].map(([, code]) => code);
  expect(codes).toEqual(expect.arrayContaining(['draft', 'ci-failing', 'bot-pending']));
  expect(codes.filter((code) => !spec.includes(`\`${code}\``))).toEqual([]);
});
