import { readJournal } from '../../engine/state.ts';
import { createGreploop } from '../../loops/greploop/greploop.ts';
import type { Run } from '../../loops/greploop/journal.ts';
import { recommendationFor } from '../../loops/greploop/report.ts';
import type { Store } from '../../ports/machine.ts';
import { totalOf } from '../../rules/budgets/budget.ts';
import type { StatusItem } from './status.ts';

/** A clone, and the commit that each of its branches is at. */
export interface Clone {
  root: string;
  heads: ReadonlyMap<string, string>;
}

/** The clone's unfinished greploops. One that has ended is dropped once its branch has moved on. */
export async function readGreploopItems(store: Store, { root, heads }: Clone): Promise<StatusItem[]> {
  const items = [...heads].map(async ([branch, head]) => {
    const run = (await readJournal(createGreploop({ root, branch }), store))?.run;
    const isOpen = run && (run.outcome === null || (run.outcome !== 'complete' && run.head === head));
    return isOpen ? greploopItem(branch, run) : [];
  });
  return (await Promise.all(items)).flat();
}

function greploopItem(branch: string, run: Run): StatusItem {
  return {
    loop: 'greploop',
    issue: null,
    pr: null,
    title: `greploop on ${branch}`,
    url: null,
    since: null,
    rounds: run.reviews.length,
    maxRounds: run.cap,
    spend: totalOf(run.spends),
    ...stateOf(run),
  };
}

function stateOf(run: Run): Pick<StatusItem, 'state' | 'turn' | 'message'> {
  const { outcome, stops } = run;
  if (outcome === null)
    return { state: 'waiting', turn: 'executor', message: 'not finished; `agent-loop greploop` resumes it' };
  const ending =
    outcome === 'capped' ? 'findings remain at the cap' : 'the confidence is low with no finding';
  const why = stops[0]?.message ?? ending;
  return {
    state: stops[0]?.code === 'question' ? 'question' : 'stuck',
    turn: 'operator',
    message: [why, recommendationFor(run, outcome) ?? []].flat().join('\n'),
  };
}
