import { timestamp } from '../clock.ts';
import type { Json } from '../http/exchange.ts';
import type { Host, RepoState } from '../state/repo-state.ts';
import type { User } from '../users.ts';

const USER_LINKS =
  'avatar followers following gists starred subscriptions organizations repos events received_events';
const REPO_LINKS = `archive assignees blobs branches collaborators comments commits compare contents contributors
  deployments downloads events forks git_commits git_refs git_tags hooks issue_comment issue_events issues keys labels
  languages merges milestones notifications pulls releases stargazers statuses subscribers subscription tags teams trees`;
const REPO_COUNTS =
  'forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count';
const LONG_AGO = '2020-01-01T00:00:00Z';

/** The `NAME_url` fields that GitHub's description requires and no client of ours follows. */
export function links(base: string, names: string): Json {
  return Object.fromEntries(names.split(/\s+/).map((name) => [`${name}_url`, `${base}/${name}`]));
}

export function identity(id: number): Json {
  return { id, node_id: `N_${id}` };
}

const userShapes = new WeakMap<User, Json>();
const repoShapes = new WeakMap<RepoState, { version: string; shape: Json }>();

export function userShape(host: Host, user: User): Json {
  const known = userShapes.get(user);
  if (known) return known;
  const name = encodeURIComponent(user.login);
  const shape = {
    login: user.login,
    ...identity(user.id),
    type: user.isBot ? 'Bot' : 'User',
    site_admin: false,
    gravatar_id: '',
    url: `${host.url}/users/${name}`,
    html_url: `${host.url}/${name}`,
    ...links(`${host.url}/users/${name}`, USER_LINKS),
  };
  userShapes.set(user, shape);
  return shape;
}

export function profileShape(host: Host, user: User): Json {
  return {
    ...userShape(host, user),
    ...filled('name company blog location email hireable bio', null),
    ...filled('public_repos public_gists followers following', 0),
    ...filled('created_at updated_at', LONG_AGO),
  };
}

export function appShape(host: Host, slug: string): Json {
  const bot = host.users.named(`${slug}[bot]`);
  return {
    ...identity(bot.id),
    slug,
    name: slug === 'github-actions' ? 'GitHub Actions' : slug,
    owner: userShape(host, bot),
    description: null,
    ...filled('external_url html_url', `${host.url}/apps/${slug}`),
    ...filled('created_at updated_at', LONG_AGO),
    permissions: {},
    events: [],
  };
}

/** The repository, or someone's fork of it. It holds `pushed_at`, so any push changes every PR's ETag. */
export function repoShape(repo: RepoState, forkOwner?: User): Json {
  if (forkOwner) return buildRepoShape(repo, forkOwner);
  // A page of pull requests embeds it 200 times.
  const version = `${repo.pushes.length} ${JSON.stringify(repo.settings)}`;
  const known = repoShapes.get(repo);
  if (known?.version === version) return known.shape;
  const shape = buildRepoShape(repo);
  repoShapes.set(repo, { version, shape });
  return shape;
}

function buildRepoShape(repo: RepoState, forkOwner?: User): Json {
  const { host, settings } = repo;
  const owner = forkOwner ?? host.users.named(repo.owner);
  const name = settings.name.slice(repo.owner.length + 1);
  const path = `${encodeURIComponent(owner.login)}/${name}`;
  return {
    ...identity(forkOwner ? repo.id * 1000 + forkOwner.id : repo.id),
    name,
    full_name: `${owner.login}/${name}`,
    owner: {
      ...userShape(host, owner),
      ...(settings.isOrganization && !forkOwner && { type: 'Organization' }),
    },
    archived: settings.isArchived,
    private: settings.isPrivate,
    visibility: settings.isPrivate ? 'private' : 'public',
    fork: forkOwner !== undefined,
    default_branch: settings.defaultBranch,
    url: `${host.url}/repos/${path}`,
    ...filled('html_url git_url ssh_url clone_url svn_url', `${host.url}/${path}`),
    ...links(`${host.url}/repos/${path}`, REPO_LINKS),
    ...filled('description homepage language license mirror_url', null),
    ...filled(REPO_COUNTS, 0),
    ...filled('disabled has_projects has_wiki has_pages has_downloads has_discussions', false),
    has_issues: true,
    ...filled('created_at updated_at', timestamp(repo.createdAt)),
    pushed_at: timestamp(repo.pushes.at(-1)?.at ?? repo.createdAt),
  };
}

/** Several fields with one value. */
export function filled(names: string, value: unknown): Json {
  return Object.fromEntries(names.split(' ').map((name) => [name, value]));
}
