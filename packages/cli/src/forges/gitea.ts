import { UsageError } from '@agent-loop/core/internal';
import { connectGitea, findGiteaToken, giteaUrlFor, identifyGitea } from '@agent-loop/gitea';
import { parseRemote } from '@agent-loop/github';
import type { ForgeKind } from './forge-kind.ts';

const GITHUB_HOST = /(?:^|\.)(?:github\.com(?:[-_][\w-]+)?|ghe\.com)$/;
const REVIEW_BOT_ACCOUNTS = ['greptile-apps', 'coderabbitai'];

export const gitea: ForgeKind = {
  variables: ['GITEA_URL', 'GITEA_TOKEN'],

  async recognise({ env }, originUrl) {
    const isSet = (name: string): boolean => Boolean(env[name]?.trim());
    const host = parseRemote(originUrl ?? '')?.host;
    if (GITHUB_HOST.test(host ?? '')) return null;
    if (!isSet('GITEA_URL')) {
      const apiUrl = isSet('GITHUB_API_URL') ? null : giteaUrlFor(env, originUrl);
      return apiUrl === null ? null : identifyGitea(apiUrl);
    }
    // GITEA_URL may be in the user's profile for the sake of other projects.
    const apiUrl = giteaUrlFor(env, originUrl) ?? '';
    const isMeant =
      host === undefined
        ? !['GH_TOKEN', 'GITHUB_TOKEN', 'GITHUB_API_URL'].some(isSet)
        : host.replace(/:\d+$/, '') === new URL(apiUrl).hostname;
    return isMeant ? ((await identifyGitea(apiUrl)) ?? 'gitea') : null;
  },

  async findAccess({ env }, originUrl) {
    const apiUrl = giteaUrlFor(env, originUrl);
    if (apiUrl === null) {
      throw new UsageError(
        "origin names no web server: set GITEA_URL to the address of your Gitea's start page",
      );
    }
    return { apiUrl, token: findGiteaToken(env) };
  },

  connect: (options) => connectGitea({ ...options, botNames: REVIEW_BOT_ACCOUNTS }),
};
