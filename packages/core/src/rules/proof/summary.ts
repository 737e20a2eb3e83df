import {
  type HunkPlace,
  type JudgedCheck,
  PROOF_VERDICTS,
  type Proof,
  type ProofJson,
} from '../../model/proof.ts';
import { counted } from '../text/counted.ts';

/** `2 shown, 1 kept`. */
export function tallyOf(checks: readonly Pick<JudgedCheck, 'verdict'>[]): string {
  return PROOF_VERDICTS.flatMap((wanted) => {
    const count = checks.filter(({ verdict }) => verdict === wanted).length;
    return count === 0 ? [] : `${count} ${wanted}`;
  }).join(', ');
}

export function describePlace({ path, startLine, endLine }: HunkPlace): string {
  return `${path}:${startLine}${endLine > startLine ? `-${endLine}` : ''}`;
}

/** Null when every hunk was tried. */
export function describeUntried({ hunks }: Pick<Proof, 'hunks'>): string | null {
  if (hunks.untried === 0) return null;
  return `${hunks.untried} of ${counted(hunks.total, 'hunk')} ${hunks.untried === 1 ? 'was' : 'were'} not tried.`;
}

export function proofJson(proof: Proof): ProofJson {
  return {
    proof: proof.checks.map(({ criterion, command, verdict, reason }) => ({
      criterion,
      command,
      verdict,
      reason,
    })),
    unguarded: proof.unguarded,
    changedExpectations: proof.changedExpectations,
    untriedHunks: proof.hunks.untried,
  };
}

/** A proof that has verdicts and no advice. */
export function proofOfChecks(head: string, checks: JudgedCheck[]): Proof {
  return { head, checks, changedExpectations: [], unguarded: [], hunks: { total: 0, untried: 0 } };
}
