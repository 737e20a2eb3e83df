import * as z from 'zod';
import { type Finding, isGrave } from '../../model/finding.ts';

export const rulingSchema = z.object({
  verdict: z.enum(['fix', 'rejected', 'deferred', 'escalate']),
  basis: z.enum(['fact', 'reachability', 'user']).nullable(),
  evidence: z.string(),
});

/** A verdict that passed the rules. */
export type Ruling = z.infer<typeof rulingSchema>;

/** By the id of the finding. */
export type Rulings = ReadonlyMap<string, Ruling>;

/** What an agent says of one finding. */
interface GivenVerdict extends Partial<Ruling> {
  id: string;
  verdict: Ruling['verdict'];
}

const CITATIONS = [
  /[\w)\]]:\d/, // src/a.ts:12
  /\blines? ?#?\d|\bL\d/i,
  /\S ?(->|→|=>) ?\S/, // route -> handler
  /\w\([^()\n]{0,80}\)/, // parse(text)
  /\bcall(s|ers?|ed)\b.{0,80}(`\w|\w[./_]\w|[a-z][A-Z])/,
  /\bcommit [0-9a-f]{7}/i,
];
const NO_EVIDENCE =
  /^(it |this |that )?(looks|seems|is) (fine|good|ok|okay|correct)\W*$|^(n\/a|none|ok)?\W*$/i;
const MAX_NAMED_PROBLEMS = 10;

/**
 * Holds an agent's verdicts to the rules of triage. Where there is an operator to escalate to, a grave
 * finding is never set aside on the agent's word; where there is none, an escalation is a deferral.
 */
export function judge(
  findings: readonly Finding[],
  verdicts: readonly GivenVerdict[],
  { canEscalate }: { canEscalate: boolean },
): { rulings: Rulings } | { problem: string } {
  const byId = new Map(findings.map((finding) => [finding.id, finding]));
  const rulings = new Map<string, Ruling>();
  const problems: string[] = [];
  for (const given of verdicts) {
    const finding = byId.get(given.id);
    if (!finding) {
      problems.push(`${given.id} is not a finding of this brief`);
      continue;
    }
    if (rulings.has(given.id)) problems.push(`${given.id} has more than one verdict`);
    const ruling = {
      verdict: given.verdict,
      basis: given.basis ?? null,
      evidence: given.evidence?.trim() ?? '',
    };
    const lack = ruling.verdict === 'rejected' ? lackOfRejection(ruling) : null;
    if (lack) problems.push(`${given.id} is rejected without ${lack}`);
    rulings.set(given.id, { ...ruling, verdict: allowedVerdict(ruling.verdict, finding, canEscalate) });
  }
  for (const { id } of findings) if (!rulings.has(id)) problems.push(`${id} has no verdict`);
  if (problems.length === 0) return { rulings };
  return { problem: `the triage is refused: ${problems.slice(0, MAX_NAMED_PROBLEMS).join('; ')}` };
}

function lackOfRejection({ basis, evidence }: Ruling): string | null {
  if (basis === null) return 'a basis (fact, reachability or user)';
  if (basis === 'user') return NO_EVIDENCE.test(evidence) ? 'evidence of what the user turned down' : null;
  const isCited = CITATIONS.some((citation) => citation.test(evidence));
  return isCited ? null : 'evidence that cites lines (path:line) or a call path (a -> b)';
}

function allowedVerdict(
  verdict: Ruling['verdict'],
  finding: Finding,
  canEscalate: boolean,
): Ruling['verdict'] {
  if (!canEscalate) return verdict === 'escalate' ? 'deferred' : verdict;
  // With no score to weigh it, a P1 that is put off would block for good, and only the operator can dismiss it.
  if (verdict === 'deferred' && finding.hasNoScore && finding.severity === 'P1') return 'escalate';
  return verdict !== 'fix' && isGrave(finding) ? 'escalate' : verdict;
}
