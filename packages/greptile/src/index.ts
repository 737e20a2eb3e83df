export { greptileBot } from './bot/greptile-bot.ts';
export { createCliReviewer } from './cli/cli-reviewer.ts';
export { checkGreptile } from './cli/preflight.ts';
export type { GreptileOptions } from './cli/program.ts';
