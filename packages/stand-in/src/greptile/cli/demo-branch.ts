import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { createDemoProject } from '../../demo-project/project.ts';
import type { StandInRepo } from '../../server/stand-in-repo.ts';
import type { StandIn } from '../../server/start-stand-in.ts';
import type { CliReviewScript } from './greptile-cli.ts';
import type { CliComment } from './review-json.ts';

const BRANCH = 'vouchers';
export const PATH = 'src/voucher.js';
export const SOURCE = `const VOUCHERS = { WELCOME: 500, BIRTHDAY: 1500 };

export function applyVoucher(cents, code) {
  if (typeof code !== 'string') return cents;
  const key = code.toUpperCase();
  const off = VOUCHERS[key];
  return cents - off;
}
`;

interface Remark extends Pick<CliComment, 'severity' | 'body'> {
  id: string;
  /** The reviewer makes the remark for as long as the file has this text. */
  about: string;
  verdict: { verdict: string; basis?: string; evidence: string };
  fixed?: string;
}

export const REMARKS: Remark[] = [
  {
    id: 'name',
    about: 'const key',
    severity: 'P2',
    body: '**Consider a clearer name**\n\n`key` says little about what it holds.',
    verdict: { verdict: 'deferred', evidence: 'A matter of naming: it asserts no failure.' },
  },
  {
    id: 'crash',
    about: 'code.toUpperCase()',
    severity: 'P1',
    body: '**Crashes without a code**\n\n`toUpperCase` is called on undefined.',
    verdict: {
      verdict: 'rejected',
      basis: 'fact',
      evidence: `${PATH}:4 returns first unless it is a string.`,
    },
  },
  {
    id: 'unknown',
    about: 'VOUCHERS[key];',
    severity: 'P1',
    body: '**An unknown voucher makes the bill NaN**\n\nThe lookup gives undefined, which is then subtracted.',
    verdict: { verdict: 'fix', evidence: `${PATH}:6 has no default.` },
    fixed: 'VOUCHERS[key] ?? 0;',
  },
  {
    id: 'negative',
    about: 'return cents - off;',
    severity: 'P0',
    body: '**The bill can go below zero**\n\nA voucher worth more than the bill pays the guests.',
    verdict: { verdict: 'fix', evidence: 'applyVoucher(1000, "birthday") gives -500.' },
    fixed: 'return Math.max(0, cents - off);',
  },
];

export function createGreploopProject(standIn: StandIn): { repo: StandInRepo; branch: string } {
  const repo = createDemoProject(standIn);
  repo.push(BRANCH, { [PATH]: SOURCE });
  return { repo, branch: BRANCH };
}

export const reviewGreploopProject: CliReviewScript = ({ read }) => {
  const lines = read(PATH).split('\n');
  const open = REMARKS.filter(({ about }) => lines.some((line) => line.includes(about)));
  const comments = open.map(({ id, about, severity, body }) => {
    return { id, path: PATH, line: lines.findIndex((line) => line.includes(about)) + 1, severity, body };
  });
  return { comments, summary: 'Adds vouchers.', confidence: open.some(({ fixed }) => fixed) ? 2 : 4 };
};

const briefSchema = z.object({
  task: z.string(),
  workdir: z.string(),
  findings: z.array(z.object({ id: z.string() })),
});

/** The scripted agent of the greploop demo. */
export function playGreploopTurn(json: unknown): object {
  const { task, workdir, findings } = briefSchema.parse(json);
  const remarks = REMARKS.filter(({ id }) => findings.some((finding) => finding.id === id));
  if (task === 'triage')
    return { outcome: 'triaged', verdicts: remarks.map(({ id, verdict }) => ({ id, ...verdict })) };
  const file = join(workdir, PATH);
  const source = readFileSync(file, 'utf8');
  writeFileSync(
    file,
    remarks.reduce((text, { about, fixed = about }) => text.replace(about, fixed), source),
  );
  return {
    outcome: 'done',
    summary: 'A voucher takes off what it is worth, and at most the bill.',
    files: [PATH],
  };
}
