import type { Forge } from '@agent-loop/core/internal';
import * as z from 'zod';
import { type Api, encodePath, NOT_SERVED } from '../http/api.ts';
import { readAll } from '../http/paging.ts';
import { unless } from '../http/reply.ts';
import type { RepositoryReader } from './repository.ts';
import { text } from './shapes.ts';

const WORKFLOW_FOLDER = '.github/workflows';

const entryShape = z.object({ path: z.string(), type: text });
const fileShape = z.object({ type: text, sha: text, encoding: text, content: z.string().nullish() });
const contentsShape = z.union([z.array(entryShape), fileShape]);
const treeShape = z.object({ tree: z.array(entryShape), truncated: z.boolean().catch(false) });
const workflowShape = z.object({ id: z.number().optional(), path: text, state: text });

type Contents = z.infer<typeof contentsShape>;

/** What the default branch holds. */
export function createContentsReader(
  api: Api,
  repository: RepositoryReader,
): Pick<Forge, 'file' | 'filesUnder' | 'hasWorkflows'> {
  /** A 404 spends quota each time, so a missing path is asked for again only when the branch has moved. */
  const missingAt = new Map<string, string>();

  async function contents(path: string): Promise<Contents | null> {
    const address = `contents/${encodePath(path)}`;
    if (!missingAt.has(path)) {
      const found = await unless([404], api.get(address, contentsShape));
      if (found) return found;
    }
    const head = await repository.defaultHead();
    if (head !== null && missingAt.get(path) === head) return null;
    const wasMissing = missingAt.delete(path);
    if (wasMissing) return contents(path);
    if (head === null) return null;
    const found = await unless([404], api.get(address, contentsShape, { ref: head }));
    if (!found) missingAt.set(path, head);
    return found;
  }

  async function walk(folder: string): Promise<string[]> {
    const entries = await contents(folder);
    if (!Array.isArray(entries)) return [];
    const below = await Promise.all(entries.map(({ path, type }) => (type === 'dir' ? walk(path) : [path])));
    return below.flat();
  }

  async function hasWorkflowFiles(): Promise<boolean> {
    const entries = await contents(WORKFLOW_FOLDER);
    return Array.isArray(entries) && entries.some(({ path }) => /\.ya?ml$/i.test(path));
  }

  /** The list also knows workflows that so far exist only on a branch. */
  async function listsWorkflows(): Promise<boolean> {
    const path = 'actions/workflows';
    const listed = await api.ifServed(path, () =>
      readAll(api, { path, field: 'workflows', item: workflowShape, keyOf: (item) => item.id ?? item.path }),
    );
    // Dependabot and Pages appear under `dynamic/`, and test nothing.
    return (listed ?? []).some(
      (item) => !item.path.startsWith('dynamic/') && !/^(disabled|deleted)/.test(item.state),
    );
  }

  return {
    async file(path) {
      const found = await contents(normalised(path));
      if (found === null || Array.isArray(found) || typeof found.content !== 'string') return null;
      // A file of over 1 MB comes without its content.
      const blob = found.encoding === 'none' ? await api.get(`git/blobs/${found.sha}`, fileShape) : found;
      return Buffer.from(blob.content ?? '', 'base64').toString();
    },

    async filesUnder(folder) {
      const root = normalised(folder);
      const path = `git/trees/${encodePath((await repository.known()).defaultBranch)}`;
      const listing = await api.ifServed(path, () => api.get(path, treeShape, { recursive: 1 }), [
        ...NOT_SERVED,
        409,
      ]);
      if (listing === null || listing.truncated) return (await walk(root)).sort();
      const files = listing.tree.filter(({ type }) => type === 'blob').map((entry) => entry.path);
      return files.filter((file) => root === '' || file.startsWith(`${root}/`)).sort();
    },

    async hasWorkflows() {
      const answers = await Promise.all([unless(NOT_SERVED, hasWorkflowFiles()), listsWorkflows()]);
      return answers.some((answer) => answer !== false);
    },
  };
}

/** Without `..`, which an address would resolve to some other endpoint. */
function normalised(path: string): string {
  return path
    .split('/')
    .filter((part) => !/^\.{0,2}$/.test(part))
    .join('/');
}
