import type { TranscriptEntry } from '@agent-loop/runtime';

const LEADS: Record<TranscriptEntry['kind'], string> = {
  words: '',
  command: '$ ',
  edit: 'edit ',
  output: '| ',
  cut: '-- ',
  'turn-ended': '-- ',
  gate: 'gate $ ',
  'gate-ended': '-- ',
  closed: '',
};

/** One entry of a transcript, for people. The caller indents it, so that no agent's words pose as a signal line. */
export function entryLines({ kind, text }: TranscriptEntry): string[] {
  if (text.trim() === '') return [];
  const lines = text.split(/\r\n|[\n\r\u0085\u2028\u2029]/);
  const runOn = kind === 'output' ? LEADS.output : ' '.repeat(LEADS[kind].length);
  return lines.map((line, index) => `${index === 0 ? LEADS[kind] : runOn}${line}`);
}
