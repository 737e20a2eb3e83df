// The words that code posts about proof. Agents' words and programs' output enter only through agentText and its kin.
import type { JudgedCheck, ProofRecord, TriedRepro } from '../../model/proof.ts';
import { shortSha } from '../../model/reason.ts';
import { hasHadChecks, type ProofFacts, proofOfHead, reprosOnHead } from '../../rules/proof/record.ts';
import { describePlace, describeUntried, tallyOf } from '../../rules/proof/summary.ts';
import { isRefutationWaived } from '../../rules/proof/waiver.ts';
import { agentLine, agentSentence, agentText } from '../../rules/text/agent-text.ts';
import { oneLine } from '../../rules/text/characters.ts';
import { clip, fenceAsData } from '../../rules/text/excerpts.ts';

const MAX_CELL = 300;
const HEADER =
  '| Criterion | Command | Without the change | With the change | Verdict |\n| --- | --- | --- | --- | --- |';

export function codeBlock(text: string): string {
  return agentText(fenceAsData(text)).trim();
}

function codeSpan(text: string): string {
  const line = clip(oneLine(text), MAX_CELL);
  const longest = Math.max(0, ...[...line.matchAll(/`+/g)].map(([run]) => run.length));
  const ticks = '`'.repeat(longest + 1);
  return longest === 0 ? `${ticks}${line}${ticks}` : `${ticks} ${line} ${ticks}`;
}

function row({ criterion, command, withoutChange, withChange, verdict }: JudgedCheck): string {
  const cells = [
    clip(criterion, MAX_CELL),
    command === null ? 'none' : codeSpan(command),
    withoutChange,
    withChange,
  ];
  return `| ${cells.map(agentLine).join(' | ')} | **${verdict}** |`;
}

function list(heading: string, items: string[]): string[] {
  return items.length === 0
    ? []
    : [`**${heading}**\n${items.map((item) => `- ${agentSentence(item)}`).join('\n')}`];
}

export function tableText(facts: ProofFacts): string {
  const head = shortSha(facts.snapshot.pull.head);
  const record = proofOfHead(facts)?.record;
  const repros = reprosOnHead(facts);
  const isWaived = isRefutationWaived(facts);
  const none = hasHadChecks(facts) ? 'the checks have not been run yet' : 'no check was given';
  const tally = (record && tallyOf(record.checks)) || none;
  return [
    `[executor] **Proof of ${head}, run by code:** ${tally}.${isWaived ? ' The operator has waived what is refuted.' : ''}`,
    ...(record?.checks.length ? [[HEADER, ...record.checks.map(row)].join('\n')] : []),
    ...list(
      'Findings that were reproduced and fixed',
      repros.filter(({ outcome }) => outcome === 'passes').map(({ title }) => title),
    ),
    ...list('For a person to look at', [...repros.flatMap(openRepro), ...(record ? leftOver(record) : [])]),
    ...(record?.changedExpectations ?? []).map(
      ({ path, output }) =>
        `**Changed expectation:** ${agentSentence(`the old ${codeSpan(path)} fails now.`)}\n\n${codeBlock(output)}`,
    ),
  ].join('\n\n');
}

function openRepro({ title, outcome }: TriedRepro): string[] {
  if (outcome === 'passes') return [];
  return [`The repro of "${title}" ${outcome === 'fails' ? 'still fails' : 'could not be run again'}.`];
}

function leftOver(record: ProofRecord): string[] {
  const untried = describeUntried(record);
  const places = record.unguarded.map((place) => codeSpan(describePlace(place))).join(', ');
  return [
    ...record.checks
      .filter(({ verdict }) => verdict !== 'shown' && verdict !== 'kept')
      .map(({ criterion, verdict, reason }) => `"${clip(criterion, 80)}" is ${verdict}: ${reason}.`),
    ...record.flags.map(({ text }) => `Flagged: ${text}`),
    ...(places ? [`Unguarded: no check fails when one of these is undone: ${clip(places, 4000)}`] : []),
    ...(untried ? [`In the search for unguarded changes, ${untried}`] : []),
  ];
}
