// What other code knows of the guard. The rules are an entry of their own, `judge.ts`, so that only the guard
// loads the shell parser. It runs before every shell command, so this folder imports nothing else.
export * from './facts.ts';
export { onlyTheOperator, operatorCommandIn } from './operator-commands.ts';
export { MERGE } from './refusals.ts';
