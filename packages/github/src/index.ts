export { connectGitHub, type GitHubOptions } from './connect.ts';
export { findGitHubAccess } from './host.ts';
export { apiUrlFor, parseRemote, type Remote } from './remote.ts';
export { findToken } from './token.ts';
