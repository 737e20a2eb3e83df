import { posix } from 'node:path';
import { readFile, type TreeEntry, treeEntries } from '../git/history.ts';
import { type Json, jsonReply, type Reply, textReply } from '../http/exchange.ts';
import { type Call, commitNamed, type Routes } from '../http/route.ts';
import { found } from '../refusal.ts';
import type { RepoState } from '../state/repo-state.ts';

/** Above this, GitHub sends a file's text only in the raw media type. */
const MAX_INLINE_BYTES = 1024 * 1024;

export const contentRoutes: Routes = {
  'GET /contents/?': contents,
  'GET /contents/{name}': contents,

  'GET /git/blobs/{name}': ({ repo, name: sha }) => {
    const text = found(/^[0-9a-f]{40}$/.test(sha) ? repo.git.ask('cat-file', 'blob', sha) : null);
    const url = `${repo.apiUrl}/git/blobs/${sha}`;
    return jsonReply({ sha, node_id: `B_${sha}`, url, size: Buffer.byteLength(text), ...encoded(text) });
  },

  'GET /git/trees/{name}': (call) => {
    const { repo } = call;
    const [name = '', folder = ''] = call.name.split(':');
    const root = repo.resolve(name) ?? found(/^[0-9a-f]{40}$/.test(name) ? name : null);
    const sha = found(repo.git.ask('rev-parse', '--verify', `${root}:${folder}`)).trim();
    const tree = treeEntries(repo.git, sha)
      .filter((entry) => call.query.has('recursive') || !entry.path.includes('/'))
      .map((entry) => ({ ...entry, size: entry.type === 'blob' ? entry.size : undefined }));
    return jsonReply({ sha, url: `${repo.apiUrl}/git/trees/${sha}`, truncated: false, tree });
  },
};

function contents(call: Call): Reply {
  const { repo } = call;
  const path = call.name.replace(/\/$/, '');
  const commit = commitNamed(call, call.query.get('ref') ?? 'HEAD');
  const entries = treeEntries(repo.git, commit);
  const entry = path === '' ? null : found(entries.find((candidate) => candidate.path === path));
  if (entry === null || entry.type === 'tree') {
    const children = entries.filter((child) => posix.dirname(child.path) === (path || '.'));
    return jsonReply(children.map((child) => entryShape(repo, child)));
  }
  const text = found(readFile(repo.git, commit, path));
  if (call.request.headers.accept?.includes('raw')) return textReply(text);
  if (entry.size > MAX_INLINE_BYTES)
    return jsonReply({ ...entryShape(repo, entry), encoding: 'none', content: '' });
  return jsonReply({ ...entryShape(repo, entry), ...encoded(text) });
}

function encoded(text: string): Json {
  const base64 = Buffer.from(text).toString('base64');
  return { encoding: 'base64', content: base64.replace(/.{1,60}/g, '$&\n') };
}

function entryShape(repo: RepoState, entry: TreeEntry): Json {
  const url = `${repo.apiUrl}/contents/${encodeURI(entry.path)}`;
  return {
    type: entry.type === 'tree' ? 'dir' : 'file',
    name: posix.basename(entry.path),
    path: entry.path,
    sha: entry.sha,
    size: entry.size,
    url,
    git_url: null,
    html_url: null,
    download_url: null,
    _links: { self: url, git: null, html: null },
  };
}
