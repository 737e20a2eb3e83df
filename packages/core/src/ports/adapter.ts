import type { Role } from '../model/roles.ts';
import type { Spend } from './agents.ts';
import type { Activity, Dialogue, ToolProbe, ToolReach } from './tool.ts';

export type * from './tool.ts';

/**
 * Everything that is particular to one coding tool. An adapter does no I/O and holds no protocol rule:
 * it turns a request into a command, output into an outcome, and a role into files.
 */
export interface Adapter {
  /** What users write after `--agent` and in `agents`. Lower-case letters, digits and dashes. */
  name: string;
  /** Other names that it answers to. */
  aliases?: readonly string[];
  /** The tool's program, looked up on `PATH`. */
  executable: string;
  /** The command, or the page, that installs the tool. */
  installLine: string;
  /** How to run one headless turn with a fresh context. */
  command(turn: TurnRequest): TurnCommand;
  /** What the tool's output says about that turn. It must not throw, whatever the output is. */
  outcome(output: TurnOutput): TurnOutcome;
  /** What `agent-loop setup` writes so that the tool can run the loops itself. */
  installation(request: InstallRequest): Installation;
  /** How `agent-loop next` behaves when this tool calls it. */
  openAgent?: OpenAgentHost;
  /** The variables that can hold its model's key. Gates, installs and hooks do not get them. */
  keys?: readonly string[];
  /** What a contained turn of this tool needs besides its worktree. */
  reach?(env: Environment): ToolReach;
  /** Run before the first turn that is not contained, for a fault that a turn would not show. */
  probe?: ToolProbe;
  /** What one line of its stdout says to a person who watches. Without it they see the line itself. */
  transcribe?(line: string): Activity[];
  /**
   * For a tool that is talked to while it runs, and gets no `stdin` of its command. It is ended when this
   * resolves, and what this resolves to replaces those parts of `outcome`. It must not reject.
   */
  converse?(turn: TurnRequest, dialogue: Dialogue): Promise<Partial<TurnOutcome>>;
  /** For an adapter of many tools: the adapter of the one that an alias, or `NAME:COMMAND`, means. */
  forName?(name: string): Adapter;
  /** On such an adapter: the shell line that is run in place of `executable` and its arguments. */
  commandLine?: string;
}

export type Environment = Readonly<Record<string, string | undefined>>;

export interface TurnRequest {
  role: Role;
  prompt: string;
  /** The worktree, where the tool is started. */
  workdir: string;
  /** A folder outside the worktree for this turn alone. The agent must be able to write its result there. */
  turnFolder: string;
  /** From `models`. Null leaves the choice to the tool. */
  model: string | null;
  effort: string | null;
  /** Plain commands that the agent may run, with any further arguments: install, tests, gates, `allow-commands`. */
  allowedCommands: readonly string[];
  /** What the tool will inherit. It holds no forge credential. */
  env: Environment;
  /** It runs in our sandbox, so any command may run, and the tool's own sandbox must be off. */
  isContained?: boolean;
  /** The agent may only read and write files, contained or not. Switch off its shell and its web tools. */
  withoutShell?: boolean;
  /** The smallest budget in dollars, for a tool that can stop itself there. */
  maxDollars?: number;
}

export interface TurnCommand {
  /** Arguments of the executable. No shell reads them. */
  args: string[];
  stdin: string;
  /** Added to the inherited environment. */
  env?: Record<string, string>;
  /** Written into the turn's folder before the launch: file name to content. */
  files?: Record<string, string>;
  /**
   * Files and folders of the worktree by which a branch would configure or instruct the tool. They are
   * moved out for the turn. A path that starts with two stars and a slash is a name in any folder.
   */
  hidden?: readonly string[];
  /** The same, for those that it reads only before its first line of output. They come back then. */
  hiddenAtStart?: readonly string[];
  /** Absolute paths of folders that must exist when it starts. */
  folders?: readonly string[];
  /** What ends it early, where SIGTERM would lose its report of the cost. */
  stopSignal?: 'SIGINT';
}

export interface TurnOutput {
  /** Null when a signal ended it. */
  exitCode: number | null;
  /** Of a long output, the end. Its first line may be cut. */
  stdout: string;
  stderr: string;
  /** Epoch milliseconds, for a reset that is given as a delay or a time of day. */
  now: number;
  /** How far this machine's clock is ahead of UTC. */
  utcOffsetMinutes: number;
}

/** Why a tool did not finish. Only `error` is held against the turn. */
export type ToolFailure =
  /** `resetsAt` is in epoch milliseconds, or null when the tool does not say. */
  | { kind: 'usage-limit'; resetsAt: number | null }
  | { kind: 'outage'; detail: string }
  /** `fix` tells the user how to sign in. */
  | { kind: 'login'; fix: string }
  | { kind: 'error'; detail: string };

export interface TurnOutcome {
  /** Null when the tool finished. Whether the agent wrote a result is checked elsewhere. */
  failure: ToolFailure | null;
  spend: Spend;
  /** Commands that the tool did not let the agent run. */
  refusedCommands: string[];
}

export interface InstallRequest {
  /** Null installs the skills and the hook, and neither allows nor denies anything. */
  role: Role | null;
  /** As in `TurnRequest`. */
  allowedCommands: readonly string[];
}

/** A file of the clone or of the user's home folder. `path` is relative, with forward slashes. */
export interface Place {
  base: 'clone' | 'home';
  path: string;
}

/** A file that is ours alone, and is replaced whole. */
export interface InstalledFile extends Place {
  content: string;
}

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

/**
 * Entries for a JSON file that is the user's. Objects are merged key by key, a list gains the items that
 * it lacks, and any other value is set only where the user has none.
 */
export interface SettingsEntries extends Place {
  entries: { [key: string]: Json };
}

/** Where the installed guard hook is, so that `agent-loop doctor` can run it as the tool would. */
export interface GuardHook extends Place {
  /** The `hook_event_name` and `tool_name` that the tool sends for a shell command. */
  event: string;
  toolName: string;
  /** The hook's shell command in that file's parsed JSON. Null when it is missing or switched off. */
  commandIn(settings: unknown): string | null;
}

export interface Installation {
  files: InstalledFile[];
  settings: SettingsEntries[];
  /** Null for a tool without hooks. */
  guardHook: GuardHook | null;
  /** Lines for the user: what is left to do by hand, and how to start. */
  notes: string[];
}

export interface OpenAgentHost {
  /** An environment variable that the tool sets in its shell commands. */
  marker: string;
  /** The variable that holds the `session_id` which its hooks get, so that the guard can stop a replaced session. */
  sessionVariable?: string;
  /** Git settings that its shell sets to nothing, and without which our commits and pushes are not the user's. */
  blankedGitSettings?: readonly string[];
  /** How long `next --wait` may take before the tool would end it. */
  waitSeconds: number;
  /** What the user types in a fresh session to start a role again with these arguments. */
  restartLine?(role: Role, args: readonly string[]): string;
}
