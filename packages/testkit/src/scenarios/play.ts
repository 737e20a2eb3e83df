import assert from 'node:assert/strict';
import { explanationSchema } from '@agent-loop/core/internal';
import { ACTIONS } from './actions.ts';
import type { Step } from './script.ts';
import type { CommandResult, ProcessStage, Stage } from './stage.ts';
import { known, World, wordsOf } from './world.ts';

const STEP_MS = 1000;
const ANY = '{*}';

interface Playing {
  world: World;
  background?: Awaited<ReturnType<ProcessStage['start']>>;
  last?: CommandResult;
}

/** Plays one run of a scenario, and throws at the first step that does not go as written. */
export async function play(file: string, steps: Step[], stage: Stage): Promise<void> {
  const playing: Playing = { world: new World(stage) };
  for (const [index, step] of steps.entries()) {
    try {
      await playStep(playing, step, steps[index + 1]);
    } catch (error) {
      const side = step.only === null ? '' : ` (the ${step.only} run)`;
      throw new Error(`${file}:${step.line}${side}: ${(error as Error).message}`, { cause: error });
    }
  }
}

async function playStep(playing: Playing, step: Step, next: Step | undefined): Promise<void> {
  const { world } = playing;
  const { stage } = world;
  const words = step.words.map((word) => world.fill(word));
  switch (step.verb) {
    case '$':
      return expectOutput(playing, await stage.run(words), step, next);
    case '&':
      playing.background = await known(stage.process, 'the tag (process)').start(words);
      return;
    case 'finish':
      return expectOutput(playing, await known(playing.background, 'a step &').finish(words[0]), step, next);
    case 'exit':
      return expectEnding(known(playing.last, 'a command'), words);
    case 'ready':
    case 'not-ready':
      return expectVerdict(world, step.verb === 'ready', words);
    case 'pair':
      return expectPair(world, step.only === 'ready', words);
    case 'meanwhile':
      return act(world, words[0] ?? '', words.slice(1));
    default:
      if (step.verb !== 'wait') await stage.clock.advance(STEP_MS);
      return act(world, step.verb, words);
  }
}

async function act(world: World, verb: string, all: string[]): Promise<void> {
  const words = wordsOf(all);
  await known(ACTIONS[verb], `a step called ${verb}`)(world, words);
  assert.deepEqual(words.leftOver(), [], `${verb} does not take ${words.leftOver().join(', ')}`);
}

function matches(line: string, wanted: string): boolean {
  const parts = wanted.split(ANY).map((part) => part.replace(/[^\w\s]/g, '\\$&'));
  return new RegExp(`^${parts.join('.*')}$`).test(line.trimEnd());
}

function expectOutput(playing: Playing, result: CommandResult, step: Step, next: Step | undefined): void {
  playing.last = result;
  if (next?.verb !== 'exit') expectEnding(result, ['0']);
  const wanted = step.output.map((line) => playing.world.fill(line));
  const lines = result.stdout.split('\n');
  assert.equal(lines.pop(), '', 'the output must end with a newline');
  const shown = lines.map((line, index) => (matches(line, wanted[index] ?? '') ? wanted[index] : line));
  assert.deepEqual(shown, wanted);
}

function expectEnding({ exitCode, stderr }: CommandResult, [code, ...texts]: string[]): void {
  assert.equal(exitCode, Number(code), `the exit code is ${exitCode}, not ${code}: ${stderr}`);
  for (const text of texts) assert.ok(stderr.includes(text), `stderr lacks "${text}": ${stderr}`);
}

/** `words` are the turn and every reason's code, after any flags of `explain`. */
async function expectVerdict(world: World, ready: boolean, all: string[]): Promise<void> {
  const words = wordsOf(all);
  const file = words.option('from');
  const subject = file === undefined ? [String(world.numberIn(words))] : ['--from', file];
  const result = await world.stage.run(['explain', ...subject, '--json']);
  expectEnding(result, ['0']);
  const { reasons, notes, ...verdict } = explanationSchema.parse(JSON.parse(result.stdout));
  const [turn, ...codes] = ready ? ['operator'] : words.rest();
  const wording = [...reasons.map(({ message }) => message), ...notes].join('; ');
  assert.deepEqual(
    { ready: verdict.ready, turn: verdict.turn, codes: reasons.map(({ code }) => code).sort() },
    { ready, turn, codes: codes.sort() },
    `the verdict is ${verdict.ready ? 'ready' : 'not-ready'} ${verdict.turn} ${reasons.map(({ code }) => code).join(' ')}: ${wording}`,
  );
  const says = words.option('says') ?? '';
  // In a pair, the text belongs to the run that is not ready.
  assert.ok(
    (ready && words.rest().length > 0) || wording.includes(says),
    `no reason or note says "${says}": ${wording}`,
  );
}

async function expectPair(world: World, ready: boolean, words: string[]): Promise<void> {
  await expectVerdict(world, ready, words);
  const { stdout } = await world.stage.run(['pr-poll', '--pr', String(world.subject)]);
  assert.equal(/^MERGE_READY$/m.test(stdout), ready, `pr-poll disagrees with explain:\n${stdout}`);
}
