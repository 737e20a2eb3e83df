/** Path to content. Null deletes the file. */
export type Files = Readonly<Record<string, string | null>>;

interface Commit {
  parents: string[];
  /** What it changed. */
  files: Files;
}

/** A commit graph without git. Ids look like git's, and differ within their first seven digits. */
export class Commits {
  private readonly commits = new Map<string, Commit>();

  add(parents: string[], files: Files = {}): string {
    // An odd factor permutes the 28-bit numbers.
    const digits = (Math.imul(this.commits.size + 1, 0x9e3779b1) & 0xfffffff).toString(16).padStart(7, '0');
    const id = digits.repeat(6).slice(0, 40);
    this.commits.set(id, { parents, files });
    return id;
  }

  has(id: string): boolean {
    return this.commits.has(id);
  }

  /** The commit and all that it builds on. */
  history(id: string): Set<string> {
    const seen = new Set([id]);
    for (const commit of seen) {
      for (const parent of this.commits.get(commit)?.parents ?? []) seen.add(parent);
    }
    return seen;
  }

  contains(id: string, ancestor: string): boolean {
    return this.history(id).has(ancestor);
  }

  /** Where two lines of history changed one file, the later commit wins. */
  tree(id: string): Files {
    const history = this.history(id);
    const files: Record<string, string | null> = {};
    for (const [commit, changed] of this.commits) {
      if (history.has(commit)) Object.assign(files, changed.files);
    }
    return files;
  }
}
