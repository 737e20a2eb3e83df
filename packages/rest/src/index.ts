// For the forge ports of this repository. Nothing here is promised to other programs.
export * from './attachment.ts';
export * from './create-once.ts';
export * from './folders.ts';
export * from './forge-clock.ts';
export * from './http-fetch.ts';
export * from './own-posts.ts';
export * from './remote.ts';
export * from './reply.ts';
export * from './shapes.ts';
