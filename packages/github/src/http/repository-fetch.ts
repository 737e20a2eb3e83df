import { type Fetch, fetchWithin, type RedirectRule } from '@agent-loop/rest';

const REPOSITORY = /^.*?\/(?:repos\/[^/]+\/[^/?]+|repositories\/\d+)/;
/** Octokit encodes the slashes in a file's or a ref's name, and not every server in between decodes them. */
const NAME_WITH_SLASHES = /^\/(?:contents|git|compare)\/[^?]*/;

function repositoryOf(url: string): string {
  return REPOSITORY.exec(url)?.[0] ?? '';
}

/**
 * Follows a repository that was renamed, and never an issue that was transferred. Both redirect into a
 * repository of another name, so the repository itself is asked where it went.
 */
export function fetchInRepository(deadlineMs: number): Fetch {
  const renamed = new Map<string, string>();

  const mayFollow: RedirectRule = async (from, to, send) => {
    const [here, there] = [repositoryOf(from.href), repositoryOf(to.href)];
    if (there === '' || there === here) return true;
    if (here === '') return false;
    const location = from.href === here ? there : (await send(here)).headers.get('location');
    if (location === undefined || repositoryOf(new URL(location, here).href) !== there) return false;
    // A redirect spends quota, which a request that goes straight there may not.
    renamed.set(here, there);
    return true;
  };

  const fetch = fetchWithin(deadlineMs, mayFollow);
  return (url, options) => {
    const repository = repositoryOf(url);
    const rest = url
      .slice(repository.length)
      .replace(NAME_WITH_SLASHES, (name) => name.replaceAll('%2F', '/'));
    return fetch((renamed.get(repository) ?? repository) + rest, options);
  };
}
