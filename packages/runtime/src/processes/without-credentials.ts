import { devNull } from 'node:os';
import { FORGE_PREFIXES } from '@agent-loop/core/internal';
import type { Checkout } from '../git/checkout.ts';
import { type GitSetting, settingsIn, withGitSettings, withoutPrompts } from '../git/environment.ts';
import type { Environment } from './run-process.ts';

const FORGE_TOKEN = new RegExp(String.raw`^(${FORGE_PREFIXES.join('|')})_(\w+_)?(TOKEN|PAT)$`);
const SECRET_NAMES = [
  FORGE_TOKEN,
  /^ACTIONS_(RUNTIME_TOKEN|ID_TOKEN_REQUEST_\w+)$/,
  /^AGENT_LOOP_\w*(NOTIFY|WEBHOOK|SLACK|DISCORD|TELEGRAM|NTFY|TOKEN|SECRET)/,
  /^(SSH_AUTH_SOCK|SSH_AGENT_PID|SSH_ASKPASS|GIT_SSH|GIT_CONFIG_PARAMETERS|VSCODE_GIT_\w+)$/,
  // A step of a workflow can write to these files to change the steps that follow it.
  /^GITHUB_(ENV|PATH|OUTPUT|STATE)$/,
];
const SECRET_SETTING = /^credential\.|extraheader$|cookiefile$|^core\.(askpass|sshcommand)$|:\/\/[^/]*@/i;
/** A shorter value could be a part of any variable by chance. */
const MIN_SECRET_LENGTH = 12;

/** Git has no such transport, and its error quotes the name. */
export const NO_PUSH_URL = 'agent-loop-does-the-pushing://';
/** Plain http is not here: a project's tests push to their own loopback servers. */
const NETWORK_PREFIXES = ['https://', 'ssh://', 'git://', 'git@'];

export interface CredentialOptions {
  /** Pushes to its `origin` are blocked whatever the address, a local path too. */
  checkout?: Checkout | null;
  /** Further values that no variable may hold, such as a token that came from `gh`. */
  secrets?: readonly string[];
}

export function forgeTokensIn(env: Environment): string[] {
  return Object.entries(env).flatMap(([name, value]) => (FORGE_TOKEN.test(name) && value ? [value] : []));
}

/**
 * The environment of agents, gates, installs and hooks. HOME stays, because the agent's own login is
 * there: this closes the usual ways to the forge, and is not a sandbox.
 */
export function withoutCredentials(
  env: Environment,
  options: CredentialOptions = {},
): Record<string, string> {
  const secrets = [...forgeTokensIn(env), ...(options.secrets ?? [])].filter(
    (secret) => secret.length >= MIN_SECRET_LENGTH,
  );
  const holdsSecret = (text: string): boolean => secrets.some((secret) => text.includes(secret));
  const variables = Object.entries(withoutPrompts(env)).filter(
    ([name, value]) => !SECRET_NAMES.some((pattern) => pattern.test(name)) && !holdsSecret(value),
  );
  const harmlessSettings = settingsIn(env).filter(
    (setting) => !SECRET_SETTING.test(setting[0]) && !holdsSecret(setting.join(' ')),
  );
  return withGitSettings(
    {
      ...Object.fromEntries(variables),
      // With an empty folder gh would still ask the keyring. With a path that is no folder it stops.
      GH_CONFIG_DIR: devNull,
      GIT_ASKPASS: '',
      GIT_SSH_COMMAND: 'false',
    },
    [
      ...harmlessSettings,
      // An empty value empties the list that the user's config has built.
      ['credential.helper', ''],
      ['http.extraHeader', ''],
      ...pushBlocks(options.checkout).filter((setting) => !holdsSecret(setting[1])),
    ],
  );
}

function pushBlocks(checkout: Checkout | null | undefined): GitSetting[] {
  const origins = [checkout?.originUrl, ...(checkout?.originAliases ?? [])].flatMap((url) => url || []);
  // The prefix of an address is enough to match it, and must not give its password away.
  const prefixOf = (url: string): string => url.replace(/^(https?:\/\/[^/:@]{1,4})[^/]*@.*/, '$1');
  const blocked = new Set([...NETWORK_PREFIXES, ...origins.map(prefixOf)]);
  return [
    ...[...blocked].map((url): GitSetting => [`url.${NO_PUSH_URL}.pushInsteadOf`, url]),
    // Git does not apply pushInsteadOf to a remote that has a pushurl.
    ...(checkout?.pushUrls ?? []).map((url): GitSetting => [`url.${NO_PUSH_URL}.insteadOf`, prefixOf(url)]),
  ];
}
