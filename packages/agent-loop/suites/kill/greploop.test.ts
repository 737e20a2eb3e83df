// A branch from a finding to a clean review.
import { CLEAN, createBranch, fixing, found, MESSAGE, OVERFLOW, SOURCE } from '../../test/greploop/branch.ts';
import { sweep } from './sweep.ts';

await sweep({
  async create() {
    const branch = await createBranch([found(OVERFLOW), CLEAN], { keep: true });
    return { ...branch, close: () => branch.close().finally(branch.greptile.close) };
  },
  canMove: false,
  kinds: ['turn'],
  async play(branch, { carryOn, check }) {
    const { stdout } = await carryOn(['greploop', '--json'], branch.agent(fixing()));

    check(JSON.parse(stdout), 'the report').toMatchObject({
      outcome: 'complete',
      fixed: [{ status: 'confirmed' }],
    });
    check([branch.greptile.runs.length, branch.tasks()], 'nothing is paid for twice').toEqual([
      2,
      ['triage', 'fix'],
    ]);
    check([branch.commits(), branch.git('status', '--porcelain')], 'one commit').toEqual([[MESSAGE], '']);
    check(branch.read('a.js'), 'one fix').toBe(`${SOURCE}mend();\n`);
  },
});
