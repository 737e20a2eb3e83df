export interface AttachRequest {
  workdir: string;
  /** A plain file name of our own making. */
  name: string;
  bytes: Uint8Array;
}

export interface Attaching {
  /** Puts a file where an agent in that worktree can read it, and no commit takes it in. Resolves to its path. */
  attach(request: AttachRequest): Promise<string>;
}
