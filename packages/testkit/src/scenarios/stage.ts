import type { MemoryRepo } from '../memory/repo.ts';

/** What people and CI can do, alike in memory and in the stand-in. */
type Deeds = Pick<
  MemoryRepo,
  | 'createIssue'
  | 'openPull'
  | 'edit'
  | 'close'
  | 'reopen'
  | 'addLabel'
  | 'removeLabel'
  | 'comment'
  | 'editComment'
  | 'deleteComment'
  | 'review'
  | 'setReviewState'
  | 'inlineComment'
  | 'reply'
  | 'push'
  | 'setCheck'
  | 'setStatus'
  | 'delayMergeable'
  | 'lagHead'
  | 'protect'
  | 'resolveThread'
> & {
  pull(number: number): { head: string };
  /** A commit's date is only for a forge that has real commits. */
  pushToPull(
    number: number,
    files: Record<string, string>,
    options: { force: boolean; date?: number },
  ): string;
  merge(number: number): unknown;
};

type Eventually<Deed> = Deed extends (...args: infer Args) => infer Result
  ? (...args: Args) => Result | Promise<Result>
  : never;

/** On a real server each deed takes a while. */
export type People = { [Name in keyof Deeds]: Eventually<Deeds[Name]> };

export const HIDEABLE = ['checks', 'arrivals', 'block', 'everything', 'credentials'] as const;
export type Hideable = (typeof HIDEABLE)[number];

export interface CommandResult {
  stdout: string;
  stderr: string;
  exitCode: number | null;
}

/** A machine with a clone, for the scenarios that need a process. */
export interface ProcessStage {
  /** A path in the clone, or in the state folder when it starts with `~/`. */
  write(path: string, text: string): unknown;
  git(args: string[]): unknown;
  untilExists(path: string): Promise<void>;
  /** Resolves once the command has asked the forge something. */
  start(args: string[]): Promise<{ finish(signal?: string): Promise<CommandResult> }>;
}

/** An implementation of the protocol, with a repository of its own, on which one scenario is played. */
export interface Stage {
  /** `owner/repo`. */
  repo: string;
  people: People;
  clock: { now(): number; advance(ms: number): unknown };
  conflict(number: number): unknown;
  /** Makes the forge refuse to say this, until the returned function is called. */
  hide(what: Hideable): () => void;
  run(args: string[]): Promise<CommandResult>;
  process?: ProcessStage;
}
