// An agent's verdict, in the terms of a ledger.
import { type Finding, titleOf } from '../../model/finding.ts';
import type { TriedRepro } from '../../model/proof.ts';
import type { ReviewFinding } from '../../model/result-parts.ts';
import type { LocalReview, ReviewHistory } from '../../ports/local-reviewer.ts';
import { pathInRepository } from '../../rules/findings/on-lines.ts';
import { oneLine } from '../../rules/text/characters.ts';

/** Stands in for the path of a finding that names none. */
const WHOLE_CHANGE = '(the change)';

interface Reported {
  finding: Finding;
  tried: TriedRepro | null;
}

/** It gives no severity, and each of its findings is meant to block. */
export function reported(given: ReviewFinding, tried: TriedRepro | null, workdir: string): Reported {
  const { title, evidence, fix, path } = given;
  const line = path === undefined ? 0 : (given.line ?? 0);
  const finding: Finding = {
    id: '',
    path: path === undefined ? WHOLE_CHANGE : pathInRepository(path, workdir),
    startLine: line,
    endLine: line,
    side: 'new',
    severity: 'P1',
    isSecurity: false,
    body: [oneLine(title), evidence, fix && `Fix: ${fix}`].filter(Boolean).join('\n\n'),
    suggestion: null,
  };
  return { finding, tried };
}

/** `reruns` has what the repro of each of `fixed` does now. One that fails keeps its finding, whatever the agent says. */
export function reviewOf(
  summary: string,
  given: Reported[],
  { fixed }: ReviewHistory,
  reruns: TriedRepro[],
): LocalReview {
  const earlier = fixed.map(({ finding }, index) => ({ finding, tried: reruns[index] ?? null }));
  const isGiven = ({ finding }: Reported): boolean =>
    given.some((other) => other.finding.path === finding.path && titleOf(other.finding) === titleOf(finding));
  const unfixed = earlier.filter((each) => each.tried?.outcome === 'fails' && !isGiven(each));
  const all = [...given, ...unfixed].map(({ finding, tried }, index) => ({
    finding: { ...finding, id: String(index + 1) },
    tried,
  }));
  return {
    findings: all.map(({ finding }) => finding),
    repros: Object.fromEntries(all.flatMap(({ finding, tried }) => (tried ? [[finding.id, tried]] : []))),
    confidence: null,
    summary,
    warnings: earlier
      .filter(({ tried }) => tried?.outcome === 'inconclusive')
      .map(({ finding }) => `the repro of "${titleOf(finding)}" could not be run to an end after its fix`),
  };
}
