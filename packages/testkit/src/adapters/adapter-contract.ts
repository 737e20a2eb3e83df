import assert from 'node:assert/strict';
import type { Adapter, TurnOutput, TurnRequest } from '@agent-loop/core';
import { ROLES, spendSchema } from '@agent-loop/core/internal';
import { installationChecks } from './installation-checks.ts';

/** One rule of a contract. `run` throws when it is broken, so any test runner can take it. */
export interface ContractCheck {
  name: string;
  run(): void | Promise<void>;
}

/** What the tool prints and exits with in each of these cases. */
export type AdapterSamples = Record<
  'finished' | 'usageLimit' | 'outage' | 'login',
  { exitCode: number; stdout?: string; stderr?: string }
>;

const NOW = Date.UTC(2030, 0, 1, 12);

const TURN: TurnRequest = Object.freeze({
  role: 'executor',
  prompt: `--help 'single' "double" $(echo sub) \`tick\` ünïcode\n${'a long issue '.repeat(20_000)}`,
  workdir: '/projects/my widgets',
  turnFolder: '/state/turns/implement 1',
  model: null,
  effort: null,
  allowedCommands: Object.freeze(['npm test', 'sh -c "echo (quoted)"']),
  env: Object.freeze({ PATH: '/usr/bin' }),
});

const NOISE = ['', '{', 'null\n[]\n{}', '{"type":"result","usage":7}', '\u0000\uFFFD', 'x'.repeat(1_000_000)];

/** The rules that every adapter must keep: `for (const { name, run } of adapterContract(…)) test(name, run)`. */
export function adapterContract(adapter: Adapter, samples: AdapterSamples): ContractCheck[] {
  const checks = {
    ...commandChecks(adapter),
    ...outcomeChecks(adapter, samples),
    ...installationChecks(adapter),
  };
  return Object.entries(checks).map(([name, run]) => ({ name: `${adapter.name} ${name}`, run }));
}

function commandChecks(adapter: Adapter): Record<string, () => void> {
  return {
    'has names that can be typed, and says how to install its tool'(): void {
      for (const name of [adapter.name, ...(adapter.aliases ?? [])]) assert.match(name, /^[a-z][a-z0-9-]*$/);
      assert.match(adapter.executable, /^[\w.-]+$/);
      assert.match(adapter.installLine, /^\S.*$/);
    },
    'hands a long prompt over whole, and not as an argument'(): void {
      for (const role of ROLES) {
        const { args, stdin, files = {} } = adapter.command({ ...TURN, role });
        assert.ok([stdin, ...Object.values(files)].some((text) => text.includes(TURN.prompt)));
        assert.ok(args.every((arg) => arg.length < 100_000));
      }
    },
    'passes the model on, and names none when none is set'(): void {
      assert.match(JSON.stringify(adapter.command({ ...TURN, model: 'model-7', effort: 'high' })), /model-7/);
      assert.doesNotMatch(adapter.command(TURN).args.join(' '), /\b(null|undefined)\b/);
    },
    "writes only into the turn's folder, and keeps our variables"(): void {
      const { files = {}, env = {} } = adapter.command(TURN);
      for (const name of Object.keys(files)) {
        assert.match(name, /^\w[\w.-]*$/);
        assert.ok(!['brief.json', 'result.json'].includes(name));
      }
      for (const name of Object.keys(env)) assert.doesNotMatch(name, /^(AGENT_LOOP|GH|GITHUB|GIT)_/);
    },
    'gives the same command for the same turn'(): void {
      assert.deepEqual(adapter.command(TURN), adapter.command(TURN));
    },
  };
}

function outcomeChecks(adapter: Adapter, samples: AdapterSamples): Record<string, () => void> {
  const read = (output: Partial<TurnOutput>): ReturnType<Adapter['outcome']> =>
    adapter.outcome({ exitCode: 1, stdout: '', stderr: '', now: NOW, utcOffsetMinutes: 0, ...output });
  return {
    'reads a finished turn and its spend'(): void {
      const { failure, spend } = read(samples.finished);
      assert.equal(failure, null);
      spendSchema.parse(spend);
    },
    'tells a usage limit, an outage and a login failure apart'(): void {
      assert.equal(read(samples.usageLimit).failure?.kind, 'usage-limit');
      assert.equal(read(samples.outage).failure?.kind, 'outage');
      const login = read(samples.login).failure;
      assert.ok(login?.kind === 'login' && login.fix !== '', 'a login failure comes with its fix');
    },
    'reads a crash as an error of unknown cost, whatever was printed'(): void {
      for (const noise of NOISE) {
        for (const exitCode of [1, null]) {
          const { failure, spend } = read({ exitCode, stdout: noise, stderr: noise });
          assert.equal(failure?.kind, 'error');
          assert.deepEqual([spend.dollars, spend.tokens], [null, null]);
        }
      }
    },
    "does not take the agent's own talk of limits for the tool's"(): void {
      const stdout = `I handled the usage limit and the 401 Unauthorized reply.\n${samples.finished.stdout ?? ''}`;
      assert.equal(read({ ...samples.finished, stdout }).failure, null);
    },
  };
}
