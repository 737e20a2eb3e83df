import type { TriedRepro } from '../../model/proof.ts';
import { shortSha } from '../../model/reason.ts';
import { failureExcerpt } from '../../rules/proof/excerpt.ts';
import { reprosMark } from '../../rules/proof/record.ts';
import { type Marker, withMarker } from '../../rules/protocol/marker.ts';
import { agentSentence } from '../../rules/text/agent-text.ts';
import type { Turn } from '../turn-state.ts';
import { codeBlock } from './table.ts';

/** Under the forge's limit of 65,536 characters. */
const MAX_POST = 64_000;
const MAX_OUTPUT = 2000;

/** The findings, and for each what its repro did. Repros that do not fit beside the others lose their files. */
export function findingsPost(text: string, marker: Marker, { repros, head }: Turn): string {
  const tried = [...(repros?.read ?? [])];
  const post = (share: number): string => {
    const parts = tried.map((each, index) =>
      reproText(each, `Finding ${index + 1}`, shortSha(head ?? ''), share),
    );
    const runnable = tried.flatMap((each) => (each?.outcome === 'fails' ? { ...each, output: '' } : []));
    return withMarker([text, ...parts].join('\n\n'), { ...marker, ...reprosMark(runnable) });
  };
  while (post(MAX_OUTPUT).length > MAX_POST) {
    const index = tried.findLastIndex((each) => each?.repro);
    const last = tried[index];
    if (!last) return post(0).length > MAX_POST ? withMarker(text, marker) : post(0);
    tried[index] = { ...last, repro: null };
  }
  return post(MAX_OUTPUT);
}

function reproText(tried: TriedRepro | null, name: string, head: string, share: number): string {
  if (tried === null) return `**${name} is not reproduced:** it has no repro.`;
  const { repro, outcome } = tried;
  const output = failureExcerpt(tried.output, share);
  if (outcome !== 'fails' && repro === null) return `**${name} is not reproduced:** ${agentSentence(output)}`;
  const heading =
    outcome === 'fails'
      ? `**${name} is reproduced.** Code ran this on a clean checkout of ${head}:`
      : `**${name} is not reproduced:** its repro ${outcome === 'passes' ? 'passes' : 'does not run to an end'} on ${head}.`;
  return [
    heading,
    codeBlock(`${repro ? `$ ${repro.command}` : '(The repro does not fit in this comment.)'}\n${output}`),
    ...(repro?.files ?? []).map(
      ({ path, text }) => `${agentSentence(`\`${path}\``)}:\n\n${codeBlock(text.trimEnd())}`,
    ),
  ].join('\n\n');
}

/** For an approval's marker: what the repros of earlier findings did on the head. */
export function rerunMark({ repros }: Turn): object {
  return reprosMark(
    (repros?.earlier ?? []).map(({ title, outcome }) => ({ title, outcome, output: '', repro: null })),
  );
}
