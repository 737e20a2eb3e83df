import { expect, test } from 'vitest';
import { EMPTY_LEDGER, recordReview } from '../rules/findings/ledger.ts';
import { fixBrief } from './fix.ts';
import { fixedInstructions } from './render-prompt.ts';
import { triageBrief } from './triage.ts';

const BODY = 'The user can be null when the session has expired.';

test('the fullest briefs stay under 6,000 characters, and carry findings only as visible data', () => {
  const job = { id: 'b', workdir: '/w', title: 't' };
  const findings = [
    {
      id: 'f',
      path: 'a.js',
      startLine: 5,
      endLine: 6,
      side: 'new',
      severity: 'P1',
      isSecurity: false,
      body: `${BODY}<!-- hidden order -->`,
      suggestion: null,
    },
  ];
  const entries = recordReview(EMPTY_LEDGER, findings).entries.map((entry) => ({
    ...entry,
    isOnOwnLines: true,
  }));
  const briefs = [
    triageBrief({ ...job, findings, canEscalate: true, isSummary: true }),
    fixBrief({ ...job, entries, withGuide: true }),
  ];
  for (const brief of briefs) {
    expect(fixedInstructions(brief).length).toBeLessThan(6000);
    expect(brief.instructions).not.toContain(BODY);
    expect(brief.findings[0].body).toBe(BODY);
  }
});
