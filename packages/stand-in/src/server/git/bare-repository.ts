import { spawnSync } from 'node:child_process';
import {
  appendFileSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';

export const NO_COMMIT = '0'.repeat(40);

export interface RefUpdate {
  ref: string;
  after: string;
}

export interface GitCall {
  input?: string;
  env?: Record<string, string>;
}

// Shell built-ins only, since a test may push with an almost empty PATH.
const POST_RECEIVE = '#!/bin/sh\nwhile read -r old new ref; do echo "$new $ref"; done >> pushes.log\n';

// Without gc every ref stays a loose file, which `setRef` relies on.
const CONFIG = `[core]
  hooksPath = hooks
[gc]
  auto = 0
[maintenance]
  auto = false
[receive]
  autogc = false
  hideRefs = refs/pull
[transfer]
  hideRefs = refs/stand-in
[uploadpack]
  allowAnySHA1InWant = true
`;

/** A real bare repository that anyone can use as a git remote, by its path. */
export class BareRepository {
  readonly pushLog: string;
  private pushLogRead = 0;
  private readonly answers = new Map<string, string | null>();

  constructor(
    readonly path: string,
    defaultBranch: string,
  ) {
    mkdirSync(join(path, 'hooks'), { recursive: true });
    this.run(['init', '--quiet', '--bare', '--template=', `--initial-branch=${defaultBranch}`]);
    appendFileSync(join(path, 'config'), CONFIG);
    writeFileSync(join(path, 'hooks', 'post-receive'), POST_RECEIVE, { mode: 0o755 });
    this.pushLog = join(path, 'pushes.log');
    writeFileSync(this.pushLog, '');
  }

  run(args: string[], call: GitCall = {}): string {
    const result = this.spawn(args, call);
    if (result.status !== 0) throw new Error(`git ${args[0]} failed in the stand-in: ${result.stderr}`);
    return result.stdout;
  }

  /** For questions that name only object ids, whose answers never change. Null when git says no. */
  ask(...args: string[]): string | null {
    const key = args.join('\0');
    const known = this.answers.get(key);
    if (known !== undefined) return known;
    const result = this.spawn(args, {});
    const answer = result.status === 0 ? result.stdout : null;
    // A fatal error means an unknown object, which a later push may bring.
    if (result.status === 0 || result.status === 1) this.answers.set(key, answer);
    return answer;
  }

  /** Writes the loose ref itself: a process for each of a thousand seeded refs would be too slow. */
  setRef(ref: string, commit: string): void {
    const file = join(this.path, ref);
    if (commit === NO_COMMIT) {
      rmSync(file, { force: true });
      return;
    }
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(`${file}.lock`, `${commit}\n`);
    renameSync(`${file}.lock`, file);
  }

  /** The pushes that arrived since the last call. Costs one `stat` when there are none. */
  takePushes(): RefUpdate[] {
    const size = statSync(this.pushLog, { throwIfNoEntry: false })?.size ?? 0;
    if (size <= this.pushLogRead) return [];
    const log = readFileSync(this.pushLog);
    const end = log.lastIndexOf('\n') + 1;
    const lines = log.toString('utf8', this.pushLogRead, end).split('\n').filter(Boolean);
    this.pushLogRead = end;
    return lines.map((line) => ({ after: line.slice(0, 40), ref: line.slice(41) }));
  }

  private spawn(args: string[], call: GitCall): { status: number | null; stdout: string; stderr: string } {
    const result = spawnSync('git', args, {
      input: call.input,
      encoding: 'utf8',
      maxBuffer: 256 * 1024 * 1024,
      env: {
        PATH: process.env.PATH,
        GIT_DIR: this.path,
        GIT_CONFIG_GLOBAL: '/dev/null',
        GIT_CONFIG_NOSYSTEM: '1',
        ...call.env,
      },
    });
    if (result.error) throw result.error;
    return result;
  }
}
