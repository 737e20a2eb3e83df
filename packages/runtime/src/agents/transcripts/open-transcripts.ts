import { join } from 'node:path';
import { hashText } from '@agent-loop/core/internal';
import { processIdentity } from '../../processes/liveness.ts';
import { removeAll, writePrivateFile } from '../../state/files.ts';
import type { AgentsOptions } from '../create-agents.ts';
import type { Turn } from '../launch.ts';
import { type TranscriptHeader, transcriptFolder } from './format.ts';
import { Masker } from './mask.ts';
import { transcriptNames } from './read-transcripts.ts';
import { Transcript } from './transcript.ts';

const KEPT_FOR_MS = 30 * 24 * 3_600_000;
const MAX_KEPT = 1000;

/** This process's newest turn of each loop. The gates that follow it are added to it. */
const open = new Map<string, { workdir: string; transcript: Transcript }>();

/** Also closes the loop's last transcript, and removes the oldest on the machine. */
export async function openTranscript(
  { brief, agent, loop, startedAt }: Turn,
  { home, env, secrets, clock }: Pick<AgentsOptions, 'home' | 'env' | 'secrets' | 'clock'>,
): Promise<Transcript> {
  const { id: briefId, role, title, issue, pr, workdir } = brief;
  const masker = new Masker(env, secrets);
  const header: TranscriptHeader = {
    ...{ version: 1, loop: [...loop], briefId, role, title, issue, pr, workdir, startedAt },
    agent: masker.maskQuickly(agent.name),
    runner: { pid: process.pid, identity: processIdentity(process.pid) },
  };
  const name = [startedAt, issue ?? 0, pr ?? 0, hashText(briefId + workdir)].join('-');
  const path = join(transcriptFolder(home), `${name}.jsonl`);
  // The new one first, so that whoever watches the old one finds it.
  await writePrivateFile(path, `${JSON.stringify(header)}\n`);
  await closeTranscripts(loop);
  const transcript = new Transcript(path, masker, clock);
  open.set(JSON.stringify(loop), { workdir, transcript });

  const names = await transcriptNames(home);
  const outdated = names.filter(
    (each, index) => index < names.length - MAX_KEPT || Number.parseInt(each, 10) < startedAt - KEPT_FOR_MS,
  );
  for (const each of outdated) await removeAll(join(transcriptFolder(home), each));
  return transcript;
}

export async function closeTranscripts(loop: readonly string[]): Promise<void> {
  const key = JSON.stringify(loop);
  const last = open.get(key);
  open.delete(key);
  await last?.transcript.end('closed', '');
}

/** Runs a gate, and writes it down after the turn whose work it checks. */
export async function transcribeGate<Result extends { passed: boolean }>(
  { workdir, command }: { workdir: string; command: string },
  run: (onOutput: (text: string) => void) => Promise<Result>,
): Promise<Result> {
  const transcript = [...open.values()].find((turn) => turn.workdir === workdir)?.transcript;
  transcript?.startGate(command);
  const result = await run((text) => transcript?.add({ kind: 'output', text }));
  await transcript?.end('gate-ended', result.passed ? 'the gate passed' : 'the gate failed');
  return result;
}
