export { parseRemote, type Remote } from '@agent-loop/rest';
export { connectGitHub, type GitHubOptions } from './connect.ts';
export { findGitHubAccess } from './host.ts';
export { apiUrlFor } from './remote.ts';
export { findToken } from './token.ts';
