export { findGiteaToken, giteaUrlFor } from './address.ts';
export { connectGitea } from './connect.ts';
export type { GiteaOptions } from './http/api.ts';
export { identifyGitea } from './http/server.ts';
