import { readFile, writeFile } from 'node:fs/promises';
import { EXIT, UsageError } from '@agent-loop/core/internal';
import type { Context } from '../context.ts';
import { boardDemo } from './board-demo.ts';
import { greploopDemo } from './greploop-demo.ts';
import { issuesDemo } from './issues-demo.ts';
import { prReviewDemo } from './pr-review-demo.ts';
import { type Demo, type DemoFlags, loadStandIns, withStage } from './stage.ts';

const DEMOS = new Map<string, Demo>([
  // By the name that `agent-loop demo` takes.
  ['run', issuesDemo],
  ['greploop', greploopDemo],
  ['pr-review', prReviewDemo],
  ['board', boardDemo],
]);

export async function playDemo(context: Context, name: string, flags: DemoFlags): Promise<void> {
  const demo = findDemo(name);
  try {
    await withStage(context, { name, flags }, demo);
  } catch (error) {
    if (!context.signal.aborted) throw error;
    context.print('The demo was stopped.');
    context.exitCode = EXIT.done;
  }
}

/** One turn under the contract that any `--agent-command` follows. */
export async function playScriptedTurn(context: Context, name: string): Promise<void> {
  const { AGENT_LOOP_BRIEF: briefPath, AGENT_LOOP_RESULT: resultPath } = context.env;
  if (!briefPath || !resultPath)
    throw new UsageError('only the demo starts this command: run `agent-loop demo`');
  const brief: unknown = JSON.parse(await readFile(briefPath, 'utf8'));
  const result = await findDemo(name).playTurn(await loadStandIns(), brief);
  await writeFile(resultPath, JSON.stringify(result));
}

function findDemo(name: string): Demo {
  const demo = DEMOS.get(name.trim().toLowerCase());
  if (demo) return demo;
  throw new UsageError(
    `there is no demo named ${JSON.stringify(name)}: choose ${[...DEMOS.keys()].join(', ')}`,
  );
}
