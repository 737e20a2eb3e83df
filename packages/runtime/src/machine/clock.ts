import type { Clock, Gap } from '@agent-loop/core/internal';

const LOOK_EVERY_MS = 1000;
/** A busy machine is late by less than this. */
const MIN_GAP_MS = 20_000;
const MAX_GAPS = 1000;

/** The real clock. It looks at the time every second; a long stretch between two looks is a gap. */
export function createClock(signal?: AbortSignal): Clock {
  let gaps: Gap[] = [];
  let lastLook = Date.now();

  function addGap(gap: Gap): void {
    if (gap.to > gap.from) gaps = merged([...gaps, gap]).slice(-MAX_GAPS);
  }

  function now(): number {
    const time = Date.now();
    if (time - lastLook > MIN_GAP_MS) addGap({ from: lastLook, to: time });
    lastLook = time;
    return time;
  }

  /** Ends by the wall clock too, so that a wait for 07:00 does not start over after a night asleep. */
  async function sleep(ms: number): Promise<void> {
    const end = now() + ms;
    let remaining = ms;
    while (!signal?.aborted) {
      await pause(Math.min(remaining, LOOK_EVERY_MS), signal);
      remaining = Math.min(remaining - LOOK_EVERY_MS, end - now());
      if (!(remaining > 0)) return;
    }
  }

  const watch = setInterval(now, LOOK_EVERY_MS).unref();
  signal?.addEventListener('abort', () => clearInterval(watch), { once: true });
  return {
    now,
    sleep,
    addGap,
    gaps() {
      now();
      return gaps;
    },
  };
}

function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(finish, Math.max(ms, 0));
    signal?.addEventListener('abort', finish);
    function finish(): void {
      clearTimeout(timer);
      signal?.removeEventListener('abort', finish);
      resolve();
    }
  });
}

function merged(gaps: Gap[]): Gap[] {
  const result: Gap[] = [];
  for (const gap of gaps.toSorted((a, b) => a.from - b.from)) {
    const last = result.at(-1);
    if (last && gap.from <= last.to) last.to = Math.max(last.to, gap.to);
    else result.push({ ...gap });
  }
  return result;
}
