import { createHash } from 'node:crypto';
import type { Stage } from './stage.ts';

export interface NamedPost {
  id: number;
  place: 'comment' | 'issue' | 'review' | 'inline';
  body: string;
}

/** The words of one step. */
export interface Words {
  /** The next word that is no option; an error when there is none. */
  next(): string;
  rest(): string[];
  option(key: string): string | undefined;
  list(key: string): string[] | undefined;
  /** What the step has not used. */
  leftOver(): string[];
}

const OPTION = /^([a-z-]+)=(.*)$/s;

export function wordsOf(all: string[]): Words {
  const plain = all.filter((word) => !OPTION.test(word));
  const options = new Map<string, string>();
  for (const [, key = '', value = ''] of all
    .map((word) => OPTION.exec(word))
    .filter((match) => match !== null)) {
    options.set(key, value);
  }
  const used = new Set<string>();
  function option(key: string): string | undefined {
    used.add(key);
    return options.get(key);
  }
  return {
    next: () => known(plain.shift(), 'a further word'),
    rest: () => plain.splice(0),
    option,
    list: (key) => option(key)?.split(','),
    leftOver: () => [...plain, ...[...options.keys()].filter((key) => !used.has(key))],
  };
}

export function known<Value>(value: Value | undefined, name: string): Value {
  if (value === undefined) throw new Error(`${name} is missing`);
  return value;
}

/** Written from the specification and not with core's code, so that the scenarios check the one by the other. */
function digest(text: string, length: number): string {
  return createHash('sha256').update(text.replaceAll('\r\n', '\n').trim()).digest('hex').slice(0, length);
}

/** What a scenario has made so far, by the names that it gave. */
export class World {
  readonly commits = new Map<string, string>();
  readonly posts = new Map<string, NamedPost>();
  readonly runs = new Map<string, number>();
  readonly issues = new Map<number, { title: string; body: string }>();
  /** Ends a lag, or something hidden. */
  readonly undo = new Map<string, () => void>();
  /** The issue or pull request that steps are about: the last one opened. */
  subject = 0;
  private markers = 0;

  constructor(readonly stage: Stage) {}

  numberIn(words: Words): number {
    return Number(words.option('on') ?? this.subject);
  }

  commit(name: string): string {
    return known(this.commits.get(name), `the commit ${name}`);
  }

  post(name: string): NamedPost {
    return known(this.posts.get(name), `the post ${name}`);
  }

  /** `{A}` is a commit's first seven digits, `{A:40}` all of them, and `{name}` a post's id. */
  fill(text: string): string {
    return text.replace(/\{(\w+)(?::(\d+))?\}/g, (_, name: string, length = '7') => {
      if (name === 'repo') return this.stage.repo;
      if (name === 'slug') return this.stage.repo.replace('/', '-');
      return this.commits.get(name)?.slice(0, Number(length)) ?? String(this.post(name).id);
    });
  }

  /** The text, with a marker if the step asks for one. */
  bodyOf(text: string, words: Words): string {
    const kind = words.option('mark');
    if (kind === undefined) return text;
    const head = words.option('head');
    const tried = words.option('tried');
    const keys = (key: string): string[] | undefined => words.list(key)?.map((name) => this.keyOf(name));
    const marker = {
      id: `post-${++this.markers}`,
      kind,
      head: head && this.commit(head),
      base: words.option('base'),
      gate: words.option('gate'),
      answers: keys('answers'),
      reruns: keys('reruns'),
      trial: tried && { commit: this.commit(tried), outcome: words.option('outcome') },
      hash: digest(text, 16),
    };
    return `${text}\n\n<!-- agent-loop:v${words.option('version') ?? 1} ${JSON.stringify(marker)} -->`;
  }

  /** The record of a commit's proof, with one check for each verdict. */
  proofBody(commit: string, verdicts: string[]): string {
    const head = this.commit(commit);
    const words = {
      criterion: 'It works',
      command: 'test',
      reason: 'so it ran',
      withoutChange: '',
      withChange: '',
    };
    const checks = verdicts.map((verdict) => ({ ...words, keeps: false, verdict }));
    const advice = { changedExpectations: [], unguarded: [], hunks: { total: 0, untried: 0 } };
    const value = { head, checks, ...advice, prover: 'executor', flags: [], lacksCommands: false };
    const text = '[executor] Code ran the checks.';
    const proof = { value, seal: digest(JSON.stringify(value), 16) };
    const marker = { id: `post-${++this.markers}`, kind: 'notice', head, proof, hash: digest(text, 16) };
    return `${text}\n\n<!-- agent-loop:v1 ${JSON.stringify(marker)} -->`;
  }

  private keyOf(name: string): string {
    if (name.startsWith('proof:')) return this.fill(name);
    if (this.commits.has(name)) return `conflict:${this.commit(name)}`;
    if (this.runs.has(name)) return `run:${this.runs.get(name)}`;
    const issue = this.issues.get(Number(name.replace('#', '')));
    if (issue) {
      const text = `${issue.title}\n${issue.body.replace(/\[x\]/gi, '[ ]')}`;
      return `text:${name.slice(1)}@${digest(text, 8)}`;
    }
    const { place, id, body } = this.post(name);
    return `${place}:${id}@${digest(body, 8)}`;
  }
}
