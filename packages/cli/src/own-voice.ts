import { type Config, type Forge, includesName, isTrusted } from '@agent-loop/core/internal';

/** Why a loop would not hear its own posts, with the fix. Null when it would, or when the token is no user's. */
export async function whyUnheard(forge: Forge, config: Config): Promise<string | null> {
  const [login, { name, canPush }] = await Promise.all([forge.viewer(), forge.repository()]);
  if (login === null) return null;
  const isOwner = includesName([login], name.split('/')[0] ?? '');
  const writers = isOwner ? ['OWNER'] : ['MEMBER', 'COLLABORATOR'];
  const associations = canPush === false ? ['NONE'] : writers;
  if (associations.some((association) => isTrusted({ login, isBot: false, association }, config)))
    return null;
  const access = canPush === false ? `give ${login} write access to ${name}, or ` : '';
  return `the loop would not hear its own posts; ${access}add ${login} to trusted-authors`;
}
