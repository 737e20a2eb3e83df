// The guard runs before every shell command, so nothing here may import more than the shell parser.
export * from './facts.ts';
export { judgeHookCall } from './judge.ts';
export { MERGE } from './refusals.ts';
