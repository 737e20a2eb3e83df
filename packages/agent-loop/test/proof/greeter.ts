import { createProject, type Script } from '../run/project.ts';
import type { Turn, World, WorldOptions } from '../support/world.ts';

export const CHECK = 'sh test/greet.sh';
export const REAL = 'test "$(sh greet.sh)" = hello || { echo "got $(sh greet.sh) in $PWD"; exit 1; }\n';
export const HOLLOW = 'sh greet.sh\n';

export function createGreeter({ config, files }: WorldOptions = {}) {
  return createProject({
    config: { 'proof-budget': '0s', ...config },
    files: { 'greet.sh': 'echo helo\n', ...files },
  });
}

export function criteria(more: object = { check: CHECK }) {
  return [{ criterion: 'It greets', evidence: 'test/greet.sh', ...more }];
}

/** An executor that mends the greeting, and writes these tests in its successive tries. */
export function implementing(...tests: string[]): Script['implement'] {
  return ({ write }: Turn) => {
    write({ 'greet.sh': 'echo hello\n', 'test/greet.sh': tests.length > 1 ? tests.shift() : tests[0] });
    return { outcome: 'done', summary: 'Mends the greeting.', criteria: criteria() };
  };
}

export function tables(world: World, number = 2) {
  return world.repo.comments(number).filter(({ body }) => body.startsWith('[executor] **Proof of'));
}

export async function explained(world: World, number = 2) {
  const json = JSON.parse((await world.cli(['explain', String(number), '--json'])).stdout);
  return {
    ...json,
    codes: json.reasons.map(({ code, owner }: Record<string, string>) => `${code} ${owner}`),
  };
}
