// Reads the scenario files. spec/scenarios/README.md describes the language.

export interface Step {
  line: number;
  /** In a pair: the one run that has this step. */
  only: 'ready' | 'not-ready' | null;
  /** `$` and `&` run a command. */
  verb: string;
  words: string[];
  /** The `|` lines that follow it. */
  output: string[];
}

export interface Scenario {
  file: string;
  title: string;
  rules: string[];
  /** It needs a real process or clone, so the pure core cannot play it. */
  needsProcess: boolean;
  isPair: boolean;
  steps: Step[];
}

const HEADING = /^== (.+?) \[([A-Z]+-\d+(?:, [A-Z]+-\d+)*)\]( \(process\))?$/;
/** A bare word, a JSON string, or `key=` before either. */
const WORD = /([^\s"]*)("(?:[^"\\]|\\.)*")(?=\s|$)|\S+/g;
const SIDES: Record<string, Step['only']> = { '+': 'ready', '-': 'not-ready' };

export function parseScenarios(text: string, file: string): Scenario[] {
  const scenarios: Scenario[] = [];
  let given: Step[] = [];
  let steps: Step[] | null = null;
  for (const [index, raw] of text.split(/\r?\n/).entries()) {
    const line = raw.trim();
    const problem = (what: string): Error => new Error(`${file}:${index + 1}: ${what}`);
    if (line === '' || line.startsWith('#')) continue;
    if (line === '== given') {
      given = [];
      steps = given;
    } else if (line.startsWith('==')) {
      const [, title, rules, tag] = HEADING.exec(line) ?? [];
      if (title === undefined || rules === undefined)
        throw problem('write the heading as "== Title [RULE-1]"');
      steps = [...given];
      scenarios.push({
        file,
        title,
        rules: rules.split(', '),
        needsProcess: Boolean(tag),
        isPair: false,
        steps,
      });
    } else if (steps === null) {
      throw problem('a step needs a heading above it');
    } else if (line.startsWith('|')) {
      const command = steps.at(-1);
      if (command?.verb !== '$' && command?.verb !== 'finish')
        throw problem('output belongs under a command');
      command.output.push(line.slice(2));
    } else {
      steps.push(parseStep(line, index + 1, problem));
    }
  }
  return scenarios.map(withPairChecked);
}

function parseStep(text: string, line: number, problem: (what: string) => Error): Step {
  const words = [...text.matchAll(WORD)].map(([word, key, quoted]) => {
    if (quoted !== undefined) return key + JSON.parse(quoted);
    if (word.includes('"')) throw problem('a quote is not closed');
    return word;
  });
  const only = SIDES[words[0] ?? ''] ?? null;
  const [verb = '', ...rest] = words.slice(only === null ? 0 : 1);
  return { line, only, verb, words: rest, output: [] };
}

function withPairChecked(scenario: Scenario): Scenario {
  const { file, title, steps } = scenario;
  const isPair = steps.at(-1)?.verb === 'pair';
  if (isPair !== steps.some(({ only }) => only !== null)) {
    throw new Error(`${file}: "${title}" needs both a line with + or - and a last step \`pair\`, or neither`);
  }
  if (!steps.some(({ verb }) => ['$', 'finish', 'pair', 'ready', 'not-ready'].includes(verb))) {
    throw new Error(`${file}: "${title}" expects nothing`);
  }
  return { ...scenario, isPair };
}

/** The steps of each run: two for a pair, else one. */
export function runsOf({ steps, isPair }: Scenario): Step[][] {
  if (!isPair) return [steps];
  return (['ready', 'not-ready'] as const).map((side) =>
    steps
      .filter(({ only }) => only === null || only === side)
      .map((step) => (step.verb === 'pair' ? { ...step, only: side } : step)),
  );
}
