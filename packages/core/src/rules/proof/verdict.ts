// The table of verdicts. The first row that fits decides, and a row that lacks a run asks for it.
import type { GivenCheck, JudgedCheck, ProofVerdict } from '../../model/proof.ts';
import { addedLines, bringsTests, type ChangedFile } from './change.ts';
import { filesOnlyRead } from './commands.ts';
import { type Evidence, look, type RunNeeded, type SeenRun, seenIn, type Trial } from './evidence.ts';
import type { InlineTests } from './inline-tests.ts';
import { crashedAFile, failsAnAssertion, lacksAPackage, missingNames } from './outcome.ts';

export interface ProofCase {
  files: readonly ChangedFile[];
  inlineTests: readonly InlineTests[];
  /** By command. */
  evidence: ReadonlyMap<string, Evidence>;
  gates: string | null;
  hasInstall: boolean;
  /** Whether the budget has room to repeat a run. */
  canRepeat: boolean;
}

type Hearing = ProofCase & { command: string; keeps: boolean };
type CheckRuling = Omit<JudgedCheck, keyof GivenCheck>;
type ProofStep = CheckRuling | RunNeeded;

const NOT_RUN = 'not run';
const CELLS: Record<SeenRun['outcome'], string> = {
  passed: 'passes',
  failed: 'fails',
  flaky: 'varies',
  'no-test': 'runs no test',
  'timed-out': 'times out',
  'not-started': 'cannot start',
  'not-set-up': 'cannot be set up',
  'not-loaded': 'cannot load',
  'not-built': 'cannot build',
  'no-such-tree': NOT_RUN,
};
const NO_ANSWER: Partial<Record<SeenRun['outcome'], string>> = {
  flaky: 'it changes its answer when it is repeated',
  'timed-out': 'it does not end in time',
};
const PASSES_WITHOUT = 'it passes without the change, so it does not test it';

export function judgeCheck(check: GivenCheck, proofCase: ProofCase): JudgedCheck | RunNeeded {
  const { command, keeps } = check;
  if (command === null) return unproven(check.criterion);
  const step = judge({ ...proofCase, command, keeps });
  return 'needs' in step ? step : { ...check, ...step };
}

export function unproven(criterion: string): JudgedCheck {
  return { criterion, command: null, keeps: false, ...unrun('unproven', 'no check was given') };
}

function judge(hearing: Hearing): ProofStep {
  const read = filesOnlyRead(hearing.command, hearing.files);
  const code = read.find(({ kind }) => kind !== 'docs-or-config');
  if (code) return unrun('refuted', `it only reads ${code.path} as text, and runs nothing`);
  if (read.length > 0) return unrun('unproven', 'it only reads docs or config as text');
  const head = look(hearing, 'head');
  if ('needs' in head) return head;
  return head.outcome === 'passed' ? withoutTheChange(hearing) : failingOnHead(hearing, head);
}

function failingOnHead(hearing: Hearing, { outcome, output }: SeenRun): ProofStep {
  const rule = (verdict: ProofVerdict, reason: string): CheckRuling => ({
    ...unrun(verdict, reason),
    withChange: CELLS[outcome],
    output,
  });
  if (NO_ANSWER[outcome]) return rule('inconclusive', NO_ANSWER[outcome]);
  if (outcome === 'not-started') return rule('inconclusive', 'it cannot start');
  if (outcome === 'not-set-up') return rule('inconclusive', 'install or pre-gate fails in a clean tree');
  if (outcome === 'no-test' && hearing.command === hearing.gates && hearing.keeps) {
    return rule('unproven', 'the gates run no test');
  }
  const worktree = look(hearing, 'worktree');
  if ('needs' in worktree) return worktree;
  const advice = 'it needs a file that is not committed, or a build that install or pre-gate should run';
  if (worktree.outcome === 'passed') {
    return rule('inconclusive', `it passes only in the executor's worktree: ${advice}`);
  }
  if (worktree.outcome === 'no-such-tree' && outcome === 'not-loaded') {
    if (!hearing.hasInstall && lacksAPackage(output)) {
      return rule('inconclusive', 'it cannot start: a package is missing, and no install is set');
    }
    const built = look(hearing, 'after-gates');
    if ('needs' in built) return built;
    if (built.outcome === 'passed') return rule('inconclusive', `it passes only after the gates: ${advice}`);
  }
  return rule('refuted', outcome === 'no-test' ? 'it runs no test' : 'it fails with the change');
}

function withoutTheChange(hearing: Hearing): ProofStep {
  const base = look(hearing, 'base');
  if ('needs' in base) return base;
  if (NO_ANSWER[base.outcome])
    return ruled('inconclusive', `without the change ${NO_ANSWER[base.outcome]}`, base);
  if (hearing.keeps) {
    const own = base.outcome === 'passed' ? base : look(hearing, 'base-with-own-tests');
    if ('needs' in own) return own;
    if (own.outcome === 'passed') return ruled('kept', 'it passes before and after the change', own);
  }
  const ranNothingNew = base.outcome === 'passed' || base.outcome === 'no-test';
  if (base.outcome === 'no-test' || (ranNothingNew && mayRunInlineTests(hearing))) {
    return ruled(
      'inconclusive',
      'its test stands in a file of source, and cannot be parted from the change',
      base,
    );
  }
  if (base.outcome === 'passed') return ruled('refuted', PASSES_WITHOUT, base);
  return failsOfItself(hearing, base)
    ? ruled('shown', 'it fails without the change', base)
    : forNewCode(hearing, base);
}

function mayRunInlineTests({ inlineTests, command, files }: Hearing): boolean {
  if (inlineTests.includes('cases')) return !/\bcargo\b.* --test[ =]/.test(command);
  return inlineTests.includes('doctests') && (command.includes('doctest') || !files.some(bringsTests));
}

/** False where it only missed something that the change adds, which a test that asserts nothing does too. */
function failsOfItself({ files }: Hearing, { outcome, output }: SeenRun): boolean {
  if (outcome === 'not-built') return !files.some(bringsTests);
  if (outcome !== 'failed') return false;
  if (failsAnAssertion(output)) return true;
  const words = new Set(
    files.flatMap((file) =>
      file.kind === 'source'
        ? addedLines(file)
            .join(' ')
            .split(/[^\w$]+/)
        : [],
    ),
  );
  const missesFile = ({ before, path }: ChangedFile): boolean =>
    before === null && /ENOENT|no such file/i.test(output) && output.includes(path);
  return !missingNames(output).some((name) => words.has(name)) && !files.some(missesFile);
}

/** It cannot load without the change, so the change is taken away in ways that let it load. */
function forNewCode(hearing: Hearing, base: SeenRun): ProofStep {
  const ways = [
    ['base-with-dependencies', "given only the change's dependencies"],
    ['zeroed', 'when the added functions do nothing'],
    ['reverted', 'when the changed functions are undone'],
  ] as const;
  let hollow: { trial: Trial; how: string; seen: SeenRun } | undefined;
  for (const [trial, how] of ways) {
    const seen = look(hearing, trial);
    if ('needs' in seen) return seen;
    if (NO_ANSWER[seen.outcome]) return ruled('inconclusive', `${how}, ${NO_ANSWER[seen.outcome]}`, seen);
    const fails = trial === 'base-with-dependencies' ? failsOfItself(hearing, seen) : failsOnceLoaded(seen);
    if (fails) return { ...ruled('shown', `it fails ${how}`, seen), withoutChange: `fails ${how}` };
    // Undoing edits alone says nothing against a test of new data, nor do dependencies that are the whole change.
    const isTelling =
      trial === 'zeroed' || (trial !== 'reverted' && hearing.files.some(({ kind }) => kind === 'source'));
    if (seen.outcome === 'passed' && isTelling) hollow = { trial, how, seen };
  }
  if (!hollow) {
    const reason = `without the change it ${base.outcome === 'failed' ? 'cannot load' : CELLS[base.outcome]}`;
    return ruled('inconclusive', `${reason}, and no function of the change could be emptied to try it`, base);
  }
  const others = othersPass(hearing, hollow.trial);
  if (typeof others !== 'boolean') return others;
  const reason = `it still passes ${hollow.how}, ${others ? 'so it does not test the change' : 'though another check fails then'}`;
  return {
    ...ruled(others ? 'refuted' : 'inconclusive', reason, hollow.seen),
    withoutChange: `passes ${hollow.how}`,
  };
}

function failsOnceLoaded({ outcome, output }: SeenRun): boolean {
  if (outcome !== 'failed' || crashedAFile(output)) return false;
  return failsAnAssertion(output) || !/ReferenceError|NameError/.test(output);
}

function othersPass(hearing: Hearing, trial: Trial): boolean | RunNeeded {
  for (const [command, evidence] of hearing.evidence) {
    if (seenIn(evidence.head, () => 1)?.outcome !== 'passed') continue;
    const seen = seenIn(evidence[trial], () => 1);
    if (seen === undefined) return { needs: trial, command };
    if (seen.outcome !== 'passed') return false;
  }
  return true;
}

function unrun(verdict: ProofVerdict, reason: string): CheckRuling {
  return { verdict, reason, withoutChange: NOT_RUN, withChange: NOT_RUN };
}

/** For a check that passes on the head. */
function ruled(verdict: ProofVerdict, reason: string, { outcome, output }: SeenRun): CheckRuling {
  const isGood = verdict === 'shown' || verdict === 'kept';
  return {
    verdict,
    reason,
    withoutChange: CELLS[outcome],
    withChange: CELLS.passed,
    ...(!isGood && { output }),
  };
}
