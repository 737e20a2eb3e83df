// The real command and ports, in this process, on a clock that skips the waiting. The benchmarks use it too.
import { createCli } from '@agent-loop/cli';
import type { Clock } from '@agent-loop/core/internal';
import type { World } from '../support/world.ts';

const QUIET_MS = 2 * 60_000;

/** Approved and green pull requests that wait for the operator, each with an issue. */
export function seedReadyPulls({ repo, standIn }: World, count: number): number[] {
  const { issues, pulls } = repo.seed({
    issues: count,
    pulls: count,
    describe: (number) => (number > count ? { body: `Closes #${number - count}` } : {}),
  });
  for (const issue of issues) repo.addLabel(issue, 'in-progress');
  for (const pull of pulls) {
    repo.setCheck(pull, { name: 'test', conclusion: 'success' });
    repo.comment(pull, `[reviewer] LGTM — ${repo.pull(pull).head}`);
    repo.addLabel(pull, 'needs-operator');
  }
  standIn.clock.advance(10 * 60_000);
  return pulls;
}

/** Nothing changes from here on, so the stand-in need not build each long list again to find it the same. */
export function freezeLists({ standIn }: World): void {
  standIn.fault({ method: 'GET', path: /\/(issues|pulls)(\/comments)?\?/, stale: true, times: Infinity });
}

export interface IdleWatch {
  /** Requests that spent quota before the cache was warm, and how long that took. */
  warmUp: { charged: number; minutes: number };
  /** Requests that spent quota after that. */
  charged: string[];
  /** Requests of all the processes between two moves of the clock, 304s included. */
  perTick: number[];
  busiestMinute: number;
  ready: number;
  output: string;
}

/** Runs one `run` for each list of flags on the world's machine, until all is quiet and then for `idleMs`, or until `onIdle` returns true. */
export async function watchIdly(
  world: World,
  flagLists: string[][],
  idleMs: number,
  onIdle?: (now: number) => boolean,
): Promise<IdleWatch> {
  const { standIn } = world;
  const stop = new AbortController();
  const startedAt = standIn.clock.now();
  const watch: IdleWatch = {
    warmUp: { charged: 0, minutes: 0 },
    charged: [],
    perTick: [],
    busiestMinute: 0,
    ready: 0,
    output: '',
  };
  const sleepers: { until: number; wake(): void }[] = [];
  const lastMinute: { at: number; count: number }[] = [];
  let now = startedAt;
  let lastCharge = now;
  let idleSince: number | null = null;

  function countRequests(): void {
    const requests = standIn.requests.splice(0);
    const charged = requests.filter(({ status }) => status !== 304);
    if (idleSince === null) {
      watch.warmUp.charged += charged.length;
      if (charged.length > 0) lastCharge = now;
      if (charged.length > 0) watch.warmUp.minutes = (now - startedAt) / 60_000;
      if (now - lastCharge > QUIET_MS) idleSince = now;
      return;
    }
    watch.charged.push(...charged.map(({ method, url, status }) => `${status} ${method} ${url}`));
    // A single request is a look for news between two ticks.
    if (requests.length > 1) watch.perTick.push(requests.length);
    lastMinute.push({ at: now, count: requests.length });
    while ((lastMinute[0]?.at ?? now) <= now - 60_000) lastMinute.shift();
    watch.busiestMinute = Math.max(
      watch.busiestMinute,
      lastMinute.reduce((sum, { count }) => sum + count, 0),
    );
    if (now - idleSince >= idleMs || onIdle?.(now)) stop.abort();
  }

  /** Time moves only while everybody sleeps. */
  function moveOn(): void {
    countRequests();
    const next = Math.min(...sleepers.map(({ until }) => until));
    // A pause for the rate limit is no sign of a warm cache.
    if (next - now > QUIET_MS / 4) lastCharge = next;
    now = next;
    standIn.clock.advance(now - standIn.clock.now());
    for (const sleeper of sleepers.splice(0)) {
      if (sleeper.until <= now || stop.signal.aborted) sleeper.wake();
      else sleepers.push(sleeper);
    }
  }

  const clock: Clock = {
    now: () => now,
    gaps: () => [],
    addGap: () => {},
    sleep: (ms) =>
      new Promise((wake) => {
        sleepers.push({ until: now + ms, wake });
        if (stop.signal.aborted || sleepers.length >= flagLists.length) moveOn();
      }),
  };
  const output = {
    write(text: string): void {
      watch.output += text;
      if (text.startsWith('MERGE_READY')) watch.ready++;
    },
  };
  const cli = createCli({ adapters: [], ports: { clock: () => clock } });
  const host = { cwd: world.dir, env: world.env, stdout: output, stderr: output, signal: stop.signal };
  const agent = world.agent(() => undefined);
  await Promise.all(
    flagLists.map(async (flags) => {
      const exitCode = await cli.run(['run', '--agent-command', agent, ...flags], host);
      if (exitCode !== 0) throw new Error(`run ended with ${exitCode}:\n${watch.output.slice(-2000)}`);
    }),
  );
  return watch;
}
