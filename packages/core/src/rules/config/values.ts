import { AGENTS_EXAMPLE, REVIEW_BOT_NAMES, type ReviewBotName } from '../../model/products.ts';
import { ROLES, type Role } from '../../model/roles.ts';
import type { Budget, Config } from './config.ts';
import { parseBudget, parseDuration } from './quantities.ts';
import { splitList, unquote } from './typed-text.ts';

/** How the text after a key is read. */
export interface ValueKind<Value> {
  /** Completes "write …". */
  expected: string;
  /** Undefined for a wrong value. */
  read(text: string): Value | undefined;
  isList?: boolean;
}

const ON = /^(?:on|true|yes|enabled)$/i;
const OFF = /^(?:off|false|no|disabled)$/i;
const NONE = /^none$/i;
const MAX_COUNT = 1000;
const MAX_DURATION_MS = 7 * 86_400_000;

function single<Value>(expected: string, read: (text: string) => Value | undefined): ValueKind<Value> {
  return { expected, read: (text) => read(unquote(text)) };
}

function matching(expected: string, pattern: RegExp): ValueKind<string> {
  return single(expected, (text) => (pattern.test(text) ? text : undefined));
}

/** `separator` splits further, for items that cannot hold a space. */
function list<Item>(
  expected: string,
  readItem: (text: string) => Item | undefined,
  separator?: RegExp,
): ValueKind<Item[]> {
  function read(text: string): Item[] | undefined {
    const texts = splitList(text)?.flatMap((item) => (separator ? item.split(separator) : [item]));
    const items = texts?.map((item) => readItem(unquote(item)));
    return items?.every((item) => item !== undefined) ? items : undefined;
  }
  return { expected, read, isList: true };
}

export function orNone<Value, Empty>(kind: ValueKind<Value>, empty: Empty): ValueKind<Value | Empty> {
  return { ...kind, read: (text) => (NONE.test(unquote(text)) ? empty : kind.read(text)) };
}

export const onOrOff = single('on or off', (text) => {
  if (ON.test(text)) return true;
  return OFF.test(text) ? false : undefined;
});

export const count = single(`a whole number from 1 to ${MAX_COUNT}`, (text) =>
  /^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= MAX_COUNT ? Number(text) : undefined,
);

export function duration(minimumMs: 0 | 1): ValueKind<number> {
  const range = minimumMs === 0 ? 'of at most 7 days' : 'above zero and of at most 7 days';
  return single(`a duration with its unit, such as 90s, 5m or 2h, ${range}`, (text) => {
    const ms = text === '0' ? 0 : parseDuration(text);
    return ms !== null && ms >= minimumMs && ms <= MAX_DURATION_MS ? ms : undefined;
  });
}

export const budget: ValueKind<Budget> = single(
  'an amount above zero with its unit, such as $5, 2M tokens or 10 turns (there is no unlimited budget)',
  (text) => parseBudget(text) ?? undefined,
);

export const repo = single('owner/repo', (text) => {
  const name = text.replace(/^(?:https?:\/\/[^/]+\/|git@[^:]+:)/, '').replace(/(?:\.git)?\/?$/, '');
  return /^(?!\.+\/)[\w.-]+\/(?!\.+$)[\w.-]+$/.test(name) ? name : undefined;
});

export const label = matching('one label of at most 50 characters', /^[^,"`[][^,`]{0,49}$/u);

// A command that opens with a backtick is a code span with words after it, which the shell would run twice.
// One that ends in an operator or a backslash was meant to go on in the next line.
export const command = matching(
  'one shell command, alone on the line of its key',
  /^(?![|>][+-]?$|[`“‘]).+(?<!&&|\||\\)$/,
);

export const statusContext = single('the name of a commit status, such as local-ci', (text) => {
  if (OFF.test(text)) return null;
  return ON.test(text) ? undefined : text;
});

/** `on` and `off` say what a switch's words stand for, where they stand for anything. */
export function choice<const Word extends string, const Off = never>(
  words: readonly Word[],
  switched: { on?: Word; off?: Off } = {},
): ValueKind<Word | Off> {
  return single<Word | Off>(`one of ${words.join(', ')}`, (text) => {
    if (ON.test(text)) return switched.on;
    return OFF.test(text) ? switched.off : words.find((word) => word === text.toLowerCase());
  });
}

export const names = list('names with commas between them', (text) => text);

export const paths = list('paths inside the repository, with commas between them', (text) =>
  /^(?:[/~]|[a-z]:[\\/])|(?:^|[\\/])\.\.(?:[\\/]|$)/i.test(text) ? undefined : text.replace(/^(?:\.\/)+/, ''),
);

export const logins = list(
  'logins with commas between them',
  (text) => /^@?((?!and$)[a-z\d][\w-]{0,60}(?:\[bot\])?)$/i.exec(text)?.[1],
  // Bare words are not split: each word of a remark would become a trusted login.
  /\s+(?:and\s+)?(?=@)/,
);

const ASSOCIATIONS = 'OWNER MEMBER COLLABORATOR CONTRIBUTOR FIRST_TIME_CONTRIBUTOR FIRST_TIMER NONE'.split(
  ' ',
);

export const associations = list(
  `any of ${ASSOCIATIONS.join(', ')}`,
  (text) => ASSOCIATIONS.find((name) => name === text.toUpperCase().replaceAll('-', '_')),
  /\s+/,
);

const botNames = list(
  `any of ${REVIEW_BOT_NAMES.join(', ')}, with commas between them`,
  (text) => REVIEW_BOT_NAMES.find((name) => name === text.toLowerCase()),
  /\s+(?:and\s+)?/,
);

export const reviewBots: ValueKind<ReviewBotName[]> = {
  ...botNames,
  read(text) {
    const named = [OFF, NONE].some((word) => word.test(unquote(text))) ? [] : botNames.read(text);
    return named && [...new Set(named)];
  },
};

/** `executor=a, reviewer=b`. A value without a role is for every role that is not named. */
function byRole<Value>(
  expected: string,
  readValue: (text: string) => Value | undefined,
): ValueKind<Partial<Record<Role, Value>>> {
  function read(text: string): Partial<Record<Role, Value>> | undefined {
    const values = new Map<string, Value>();
    for (const item of splitList(text.replace(/^\{(.*)\}$/, '$1')) ?? ['']) {
      const [, named = '', rest = item] = /^(\w+) ?(?:=|: )(.*)$/.exec(item.replace(/\s+/g, ' ')) ?? [];
      const role = named.toLowerCase();
      const value = readValue(unquote(rest.trim()));
      // Protocol 0.2 also has an auditor and names a model for the operator.
      const isRole = ['', ...ROLES, 'auditor', 'operator'].includes(role);
      if (!isRole || value === undefined || values.has(role)) return undefined;
      values.set(role, value);
    }
    const entries = ROLES.map((role) => [role, values.get(role) ?? values.get('')]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }
  return { expected: `${expected}; the roles are ${ROLES.join(', ')}`, read, isList: true };
}

export const agents = byRole(`one agent, or ${AGENTS_EXAMPLE}`, (text) => {
  // What follows the colon of `acp:COMMAND` is a shell line, and keeps its letter case.
  const [, name, command = ''] = /^([a-z][\w-]*)(:\S.*)?$/i.exec(text) ?? [];
  return name && `${name.toLowerCase()}${command}`;
});

export const models: ValueKind<Config['models']> = byRole('role=model or role=model/effort', (text) => {
  // A model's own name can hold a slash, so only a known word after the last one is an effort.
  const [, model, effort] = /^(\w[^\s=]*?)(?:\/(minimal|low|medium|high|xhigh|max))?$/i.exec(text) ?? [];
  return model === undefined ? undefined : { model, effort: effort?.toLowerCase() ?? null };
});
