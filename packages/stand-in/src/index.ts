export { createDemoProject, DEMO_TEST_COMMAND } from './demo-project/project.ts';
export { playDemoTurn } from './demo-project/scripted-agent.ts';
export { openVoucherPull, playVoucherTurn, reviewVoucherPull } from './greptile/bot/demo-pull.ts';
export {
  type BotAnswer,
  type BotOptions,
  type BotRemark,
  type BotScript,
  GREPTILE_LOGIN,
  type GreptileBot,
  installGreptileBot,
} from './greptile/bot/greptile-bot.ts';
export {
  createGreploopProject,
  playGreploopTurn,
  reviewGreploopProject,
} from './greptile/cli/demo-branch.ts';
export { type CliReviewScript, type GreptileCli, installGreptileCli } from './greptile/cli/greptile-cli.ts';
export type { CliComment, CliReview } from './greptile/cli/review-json.ts';
export { createNightProject, createUnattendedProject, endStory } from './night/night.ts';
export { playNightTurn } from './night/night-agent.ts';
export type { Files } from './server/git/write-commits.ts';
export type { LoggedRequest } from './server/http/exchange.ts';
export { FAULTS, type Fault } from './server/http/faults.ts';
export type { StandInRepo } from './server/stand-in-repo.ts';
export {
  type RepoOptions,
  type StandIn,
  type StandInOptions,
  startStandIn,
} from './server/start-stand-in.ts';
export type { CheckRunRecord, CommentRecord, IssueRecord, PullRecord } from './server/state/records.ts';
