import type { Forge } from '@agent-loop/core/internal';
import { NOT_SERVED, normalised, text, unless, walk } from '@agent-loop/rest';
import * as z from 'zod';
import type { Api } from '../http/api.ts';
import { listing, readAll } from '../http/paging.ts';
import { parsed } from '../http/reply.ts';
import { whyNotCi } from './check-shapes.ts';
import type { RepositoryReader } from './repository.ts';

const WORKFLOW_FOLDER = '.github/workflows';

const entryShape = z.object({ path: z.string(), type: text });
const fileShape = z.object({ type: text, sha: text, encoding: text, content: z.string().nullish() });
const contentsShape = z.union([z.array(entryShape), fileShape]);
const treeShape = z.object({ tree: z.array(entryShape), truncated: z.boolean().catch(false) });
const workflowShape = z.object({ id: z.number().optional(), name: text, path: text, state: text });

type Contents = z.infer<typeof contentsShape>;

/** What the default branch holds. */
export function createContentsReader(
  api: Api,
  repository: RepositoryReader,
): Pick<Forge, 'file' | 'filesUnder' | 'hasWorkflows'> {
  /** A 404 spends quota each time, so a missing path is asked for again only when the branch has moved. */
  const missingAt = new Map<string, string>();

  async function contents(path: string): Promise<Contents | null> {
    const read = (ref?: string): Promise<Contents | null> =>
      unless([404], parsed(api.rest.repos.getContent({ ...api.at, path, ref }), contentsShape));
    if (!missingAt.has(path)) {
      const found = await read();
      if (found) return found;
    }
    const head = await repository.defaultHead();
    if (head !== null && missingAt.get(path) === head) return null;
    const wasMissing = missingAt.delete(path);
    if (wasMissing) return contents(path);
    if (head === null) return null;
    const found = await read(head);
    if (!found) missingAt.set(path, head);
    return found;
  }

  async function entriesOf(folder: string): Promise<{ path: string; type: string }[]> {
    const entries = await contents(folder);
    return Array.isArray(entries) ? entries : [];
  }

  async function workflowFiles(): Promise<string[]> {
    const entries = await contents(WORKFLOW_FOLDER);
    return Array.isArray(entries)
      ? entries.map(({ path }) => path).filter((path) => /\.ya?ml$/i.test(path))
      : [];
  }

  /** The list also knows workflows that so far exist only on a branch. */
  async function listedWorkflows(): Promise<z.infer<typeof workflowShape>[]> {
    const list = listing(api.rest.actions.listRepoWorkflows, api.at, workflowShape, 'workflows');
    return (await api.ifServed('workflows', () => readAll(api, list, (item) => item.id ?? item.path))) ?? [];
  }

  return {
    async file(path) {
      const found = await contents(normalised(path));
      if (found === null || Array.isArray(found) || typeof found.content !== 'string') return null;
      // A file of over 1 MB comes without its content.
      const blob =
        found.encoding === 'none'
          ? await parsed(api.rest.git.getBlob({ ...api.at, file_sha: found.sha }), fileShape)
          : found;
      return Buffer.from(blob.content ?? '', 'base64').toString();
    },

    async filesUnder(folder) {
      const root = normalised(folder);
      const branch = (await repository.known()).defaultBranch;
      const read = (): Promise<z.infer<typeof treeShape>> =>
        parsed(api.rest.git.getTree({ ...api.at, tree_sha: branch, recursive: '1' }), treeShape);
      const whole = await api.ifServed(`tree of ${branch}`, read, [...NOT_SERVED, 409]);
      if (whole === null || whole.truncated) return walk(root, entriesOf);
      const files = whole.tree.filter(({ type }) => type === 'blob').map((entry) => entry.path);
      return files.filter((file) => root === '' || file.startsWith(`${root}/`)).sort();
    },

    async hasWorkflows() {
      const [files, listed] = await Promise.all([unless(NOT_SERVED, workflowFiles()), listedWorkflows()]);
      const isCi = (path: string): boolean =>
        !whyNotCi(listed.find((item) => item.path === path) ?? { name: '', path });
      const active = listed.filter(({ state }) => !/^(disabled|deleted)/.test(state)).map(({ path }) => path);
      return files === null || [...files, ...active].some(isCi);
    },
  };
}
