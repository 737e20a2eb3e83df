import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Brief, type End, type Report, renderPrompt, restartLine } from '@agent-loop/core/internal';
import { pruneTurnFolders, turnFolder, writeBrief } from '@agent-loop/runtime';
import { describeReport } from '../../context.ts';
import { type Clone, turnsRoot } from './clone.ts';
import { hostOf, hostSession, quoted } from './host.ts';
import type { SavedLoop } from './records.ts';

/** Tools cut a command's output off at about 30,000 characters. */
const MAX_PRINTED_PROMPT = 24_000;
/** Each pull request that waits has one, and the agent pays for reading them all. */
const MAX_WAITING_LINES = 10;

/** What an open agent reads. With `--json`, stdout has one object and the rest goes to stderr. */
export interface Screen {
  json?: boolean;
  say(line: string): void;
  report(report: Report): void;
  brief(brief: Brief): Promise<void>;
  wait(reason: string): void;
  end(end: End): void;
  /** The line that keeps the agent going. */
  sayNext(): void;
}

export function createScreen(clone: Clone, saved: SavedLoop, { json }: { json?: boolean }): Screen {
  // A tool that does not name its session carries ours from one command to the next.
  const sessionArgs = hostSession(clone) === saved.session ? [] : ['--session', saved.session];
  const say = json ? clone.printError : clone.print;
  const command = (...args: string[]): string =>
    ['agent-loop', ...args, ...sessionArgs].map(quoted).join(' ');
  const next = command('next', '--wait');
  let waitingLines = 0;

  async function showBrief(open: Brief): Promise<void> {
    await pruneTurnFolders(turnsRoot(clone.cwd), clone.clock.now());
    const folder = turnFolder(turnsRoot(clone.cwd), open);
    const brief = { ...open, done: command('done', folder.resultPath) };
    const prompt = renderPrompt(brief, folder.resultPath);
    const promptFile = join(folder.path, 'prompt.md');
    await writeBrief(folder, brief);
    await writeFile(promptFile, prompt);
    const files = { briefFile: folder.briefPath, resultFile: folder.resultPath, promptFile };
    if (json) return clone.print(JSON.stringify({ status: 'brief', ...brief, ...files }));

    const { id, task, workdir, done } = brief;
    const fields = { id, task, workdir, brief: folder.briefPath, result: folder.resultPath, done };
    const header = Object.entries(fields).map(([name, value]) => `${name}: ${value}`);
    const body =
      prompt.length <= MAX_PRINTED_PROMPT ? prompt : `This brief is long. Read all of ${promptFile} first.`;
    clone.print(`BRIEF ${brief.title}\n${header.join('\n')}\n\n${body.trimEnd()}`);
  }

  return {
    json,
    say,
    brief: showBrief,
    report(report: Report): void {
      if (report.event === 'waiting' && ++waitingLines > MAX_WAITING_LINES) return;
      say(describeReport(report));
      // A finished issue leaves a long context behind, and only the user can start a fresh one.
      const restart = saved.role && hostOf(clone)?.restartLine?.(saved.role, saved.args.map(quoted));
      if (report.event === 'merged' && restart) say(restartLine(restart, undefined));
    },
    wait(reason: string): void {
      if (json) clone.print(JSON.stringify({ status: 'wait', reason, next }));
      else clone.print(`WAIT ${reason.replace(/\s+/g, ' ')}\nNext: ${next}`);
    },
    end({ exitCode, text, ending }: End): void {
      clone.print(json ? JSON.stringify({ status: 'end', text, report: ending }) : text);
      clone.exitCode = exitCode;
    },
    sayNext: () => say(`Next: ${next}`),
  };
}
