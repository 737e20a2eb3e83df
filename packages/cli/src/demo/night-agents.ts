import { type Adapter, UNKNOWN_SPEND } from '@agent-loop/core/internal';

const NAMES = ['scripted-a', 'scripted-b'];
const LIMIT_LASTS_MS = 3 * 60 * 60_000;
const COST_LINE = /^cost (\d+\.\d+)$/m;

/** Two tools in place of one command, so that the night has costs, a usage limit and a fallback. */
export function nightAgents(commandLine: string): Adapter[] {
  return NAMES.map((name, place) => ({
    name,
    commandLine,
    executable: name,
    installLine: 'it comes with the demo',
    command: () => ({ args: [], stdin: '', env: { DEMO_PLAN: place === 0 ? 'limited' : 'unlimited' } }),
    outcome({ stdout, stderr, now }) {
      const dollars = COST_LINE.exec(stdout)?.[1];
      return {
        failure: stderr.includes('usage limit')
          ? { kind: 'usage-limit', resetsAt: now + LIMIT_LASTS_MS }
          : null,
        spend: dollars ? { dollars: Number(dollars), tokens: null, isEstimate: false } : UNKNOWN_SPEND,
        refusedCommands: [],
      };
    },
    transcribe(line) {
      if (COST_LINE.test(line)) return [];
      return [
        line.startsWith('$ ') ? { kind: 'command', text: line.slice(2) } : { kind: 'words', text: line },
      ];
    },
    installation: () => ({ files: [], settings: [], guardHook: null, notes: [] }),
  }));
}
