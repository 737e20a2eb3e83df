import { posix } from 'node:path';
import { type Forge, OutsideCallError } from '@agent-loop/core/internal';
import { normalised, optionalString, unless, walk } from '@agent-loop/rest';
import * as z from 'zod';
import { type Api, encodePath } from '../http/api.ts';
import { type RepositoryReader, readBranchHead } from './repository.ts';

const WORKFLOW_FOLDERS = ['.gitea/workflows', '.forgejo/workflows', '.github/workflows'];
const WORKFLOW_FILE = /(?<!\/agent-loop)\.ya?ml$/i;

const entryShape = z.object({
  path: z.string(),
  type: z.string(),
  content: optionalString,
  target: optionalString,
});
const contentsShape = z.union([z.array(entryShape), entryShape]);

type Entry = z.infer<typeof entryShape>;

/** What the default branch holds. */
export function createContentsReader(
  api: Api,
  repository: RepositoryReader,
): Pick<Forge, 'file' | 'filesUnder' | 'hasWorkflows'> {
  let workflows: { head: string | null; areThere: boolean } | undefined;

  function contents(path: string): Promise<Entry | Entry[] | null> {
    return unless([404], api.get(['contents', encodePath(path)].filter(Boolean).join('/'), contentsShape));
  }

  async function entryAt(path: string): Promise<Entry | null> {
    const found = await contents(normalised(path));
    return Array.isArray(found) ? null : found;
  }

  function filesUnder(folder: string): Promise<string[]> {
    return walk(normalised(folder), async (path) => {
      const entries = await contents(path);
      return Array.isArray(entries) ? entries : [];
    });
  }

  return {
    filesUnder,
    async file(path) {
      let entry = await entryAt(path);
      // AGENTS.md is often a link to another tool's file.
      if (entry?.type === 'symlink')
        entry = await entryAt(posix.join(posix.dirname(path), entry.target ?? ''));
      if (entry?.type !== 'file') return null;
      if (entry.content !== null) return Buffer.from(entry.content, 'base64').toString();
      throw new OutsideCallError(`${path} is larger than Gitea serves: make it smaller`, 'refused');
    },
    async hasWorkflows() {
      const { hasActions, repository: known } = await repository.recent();
      if (!hasActions) return false;
      const head = await readBranchHead(api, known.defaultBranch);
      if (workflows?.head !== head) {
        const files = (await Promise.all(WORKFLOW_FOLDERS.map(filesUnder))).flat();
        workflows = { head, areThere: files.some((file) => WORKFLOW_FILE.test(file)) };
      }
      return workflows.areThere;
    },
  };
}
