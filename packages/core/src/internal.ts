// What this repository's other packages need of core. Nothing here is promised to anyone else.

export { type Agenda, single } from './engine/agenda.ts';
export { createEngine, type Engine, type Submission } from './engine/engine.ts';
export { BrokenAgentError } from './engine/headless/breaker.ts';
export { type DriveOptions, driveHeadless } from './engine/headless/drive.ts';
export { Failures, mayClear } from './engine/headless/failures.ts';
export type { TurnPorts } from './engine/headless/take-turn.ts';
export type { Admit, End, Halt } from './engine/loop.ts';
export { createAgentReview } from './loops/agent-review/agent-review.ts';
export type { GreploopRequest } from './loops/greploop/begin.ts';
export { createGreploop } from './loops/greploop/greploop.ts';
export type { GreploopReport } from './loops/greploop/report.ts';
export { IssueAgenda, type IssueAgendaOptions } from './loops/issues/agenda.ts';
export { type Preview, previewIssues } from './loops/issues/preview.ts';
export { createLocalCi, type GateMachine } from './loops/local-ci/pass.ts';
export { type GateEnding, type GateRun, hasPassed } from './loops/local-ci/verdict.ts';
export { createPrReview } from './loops/pr-review/pr-review.ts';
export type { PrReviewRequest } from './loops/pr-review/read.ts';
export {
  parseReviewState,
  REVIEW_STATE_FILE,
  type SavedCounts,
  savedCountsOf,
} from './loops/pr-review/review-state.ts';
export { type Brief, briefSchema } from './model/brief.ts';
export {
  AgentLoopError,
  EXIT,
  LockHeldError,
  OutsideCallError,
  type OutsideFailure,
  RefusalError,
  UsageError,
} from './model/errors.ts';
export { type Finding, titleOf } from './model/finding.ts';
export { DEFAULT_FORGE, FORGE_PREFIXES, type ForgeName, type ReviewBotName } from './model/products.ts';
export {
  type ChangedExpectation,
  type GivenCheck,
  type HunkPlace,
  type JudgedCheck,
  MAX_REPRO_BYTES,
  type Proof,
  type ProofVerdict,
  type Repro,
  type ReproRun,
} from './model/proof.ts';
export { type Gap, type Moment, shortSha } from './model/reason.ts';
export { ROLES, type Role, roleName, roleSchema } from './model/roles.ts';
export type {
  Author,
  BranchRules,
  Check,
  Comment,
  InlineComment,
  Issue,
  IssueSnapshot,
  Pull,
  PullSnapshot,
  Review,
} from './model/snapshot.ts';
export type {
  Adapter,
  Environment,
  GuardHook,
  Installation,
  InstallRequest,
  Json,
  OpenAgentHost,
  Place,
  SettingsEntries,
  TurnCommand,
  TurnOutcome,
  TurnRequest,
} from './ports/adapter.ts';
export {
  type Agents,
  type Launch,
  type LaunchEnding,
  type LaunchOrder,
  type Spend,
  spendSchema,
  UNKNOWN_SPEND,
} from './ports/agents.ts';
export type { Attaching, AttachRequest } from './ports/attachments.ts';
export type {
  CheckoutEdits,
  CommitFacts,
  EditsCommitOutcome,
  EditsCommitRequest,
  WorkingCopy,
} from './ports/checkout-edits.ts';
export type {
  Attachment,
  Changes,
  CheckFailure,
  Forge,
  ForgeEffect,
  ForgeOutcome,
  MergeMethod,
  Milestone,
  NewIssue,
  NewReview,
  Quota,
  Repository,
  TokenGap,
} from './ports/forge.ts';
export type {
  EarlierRun,
  LocalReview,
  LocalReviewer,
  LocalReviewOutcome,
  LocalReviewRequest,
} from './ports/local-reviewer.ts';
export type {
  Clock,
  LeakScanner,
  Notification,
  Notifier,
  Report,
  Reporter,
  Store,
  StoredFormat,
  StoreKey,
} from './ports/machine.ts';
export type { ForgePorts, LocalPorts, Ports } from './ports/ports.ts';
export type {
  ProofRequest,
  Prover,
  ReproFiles,
  ReproFilesRequest,
  TreeRequest,
  TreeSetUp,
} from './ports/prover.ts';
export type { BotFinding, BotReading, ReviewBot } from './ports/review-bot.ts';
export type { Activity } from './ports/tool.ts';
export type {
  CommandRequest,
  CommandResult,
  CommitOutcome,
  CommitRequest,
  DiffRequest,
  PushOutcome,
  PushRequest,
  Workspace,
  WorktreeOutcome,
  WorktreeRequest,
} from './ports/workspace.ts';
export { allowedCommands, isAllowedLine } from './rules/agents/allowed-commands.ts';
export { findAdapter } from './rules/agents/find-adapter.ts';
export { jsonLines } from './rules/agents/json-lines.ts';
export { readFailure } from './rules/agents/read-failure.ts';
export { findApprovable } from './rules/approvals/index.ts';
export { describeSpend, describeTotal, type Total, totalOf } from './rules/budgets/budget.ts';
export { isDailyBudgetUsedUp, recordSpend } from './rules/budgets/daily-spend.ts';
export {
  type Config,
  type ConfigReading,
  configSchema,
  DEFAULT_CONFIG,
} from './rules/config/config.ts';
export { CONFIG_KEYS } from './rules/config/keys.ts';
export { parseConfig } from './rules/config/parse-config.ts';
export { DAY_MS, describeBudget, describeDuration, parseDuration } from './rules/config/quantities.ts';
export { configOf, readConfig } from './rules/config/read-config.ts';
export { flagChanges } from './rules/findings/flags.ts';
export { EMPTY_LEDGER, recordFix, recordReview } from './rules/findings/ledger.ts';
export { readLineMap } from './rules/findings/line-map.ts';
export { placesInDiff } from './rules/findings/on-lines.ts';
export { dependenciesOf } from './rules/picking/dependencies.ts';
export { type PickOptions, pickNext } from './rules/picking/pick-next.ts';
export type { QueueScope } from './rules/picking/queue.ts';
export { type ChangedFile, mayChangeExpectations, readChange, type TreeEntry } from './rules/proof/change.ts';
export { allOf, onlyFetches } from './rules/proof/commands.ts';
export { type Evidence, type RunNeeded, TRIALS, type Trial } from './rules/proof/evidence.ts';
export { failureExcerpt } from './rules/proof/excerpt.ts';
export { holdsTestCases, isManifest, kindOfFile } from './rules/proof/file-kinds.ts';
export { gatesCheck } from './rules/proof/gates-check.ts';
export { type SourceHunk, sourceHunks, undoHunk } from './rules/proof/hunks.ts';
export { type InlineTests, inlineTestsIn, isInRustTests } from './rules/proof/inline-tests.ts';
export { type CheckRun, outcomeOf } from './rules/proof/outcome.ts';
export { proofSettings } from './rules/proof/settings.ts';
export { describePlace, describeUntried, proofJson, proofOfChecks, tallyOf } from './rules/proof/summary.ts';
export { judgeCheck } from './rules/proof/verdict.ts';
export { needsNoAnswer } from './rules/protocol/acknowledgement.ts';
export {
  type Approvable,
  type ApprovalSubject,
  approvalPost,
  hashOfApprovable,
} from './rules/protocol/approvable.ts';
export { NEEDS_CONTAINMENT, whyUnapproved } from './rules/protocol/contribution.ts';
export { closedIssues } from './rules/protocol/links.ts';
export { hashText, markerSchema, readMarker, withMarker } from './rules/protocol/marker.ts';
export { findOpenedPull } from './rules/protocol/opened-pull.ts';
export { readPost } from './rules/protocol/post.ts';
export { includesName, isTrusted, mayCheckOut } from './rules/protocol/trust.ts';
export { type Assessment, assess } from './rules/readiness/assess.ts';
export { currentChecks } from './rules/readiness/ci.ts';
export { type Explanation, explain, explanationSchema } from './rules/readiness/explanation.ts';
export type { AssessOptions } from './rules/readiness/facts.ts';
export { mergeMethodOf } from './rules/readiness/merge-method.ts';
export { combineBots, reviewBotsOf } from './rules/readiness/review-bots.ts';
export {
  formatSavedSnapshot,
  MAX_SNAPSHOT_BYTES,
  parseSavedSnapshot,
  type SavedSnapshot,
  savedSnapshotSchema,
} from './rules/readiness/saved-snapshot.ts';
export {
  changedRules,
  type RulesChange,
  restartLine,
  rulesChangedLines,
} from './rules/session/changed-rules.ts';
export {
  decideSession,
  isSessionId,
  NO_SESSION,
  SESSION_VERSION,
  type SessionAnswer,
  type SessionRecord,
  type SessionRequest,
  sessionLine,
  sessionRecordSchema,
} from './rules/session/session.ts';
export { type Start, startLines } from './rules/session/start-lines.ts';
export { LOOP_COMMANDS } from './rules/skills/guard-hook.ts';
export { SKILLS } from './rules/skills/skills.ts';
export { openRecord, refuseNewer, withUnknownFields } from './rules/stored/records.ts';
export { agentLine, agentText } from './rules/text/agent-text.ts';
export { oneLine, terminalText } from './rules/text/characters.ts';
export { counted } from './rules/text/counted.ts';
export { clip, tail } from './rules/text/excerpts.ts';
export { languageOf, splitAtFences } from './rules/text/fences.ts';
export { proseOf } from './rules/text/prose.ts';
export { visibleText } from './rules/text/visible-text.ts';
export { fixedInstructions, renderPrompt } from './tasks/render-prompt.ts';
export { MAX_RESULT_BYTES, parseResult, RESULT_SCHEMAS } from './tasks/results.ts';
export { type RuleFile, readRuleFiles, readRules } from './tasks/rules.ts';
export { type JobDetail, readJobDetail } from './views/job/job-detail.ts';
export { StatusWatcher } from './views/job/status-watcher.ts';
export { readReport } from './views/report/read-report.ts';
export type { Figures, PastJob, WorkReport } from './views/report/report.ts';
export type { SignalContext } from './views/signals/context.ts';
export { formatNone, formatPollSignals, formatWatchSignals } from './views/signals/format.ts';
export { pollCursorFromLegacy, watchCursorFromLegacy } from './views/signals/legacy-state.ts';
export {
  computePollSignals,
  type PollCursor,
  type PollOptions,
  type PollSignal,
  pollCursorSchema,
} from './views/signals/poll.ts';
export { DEFAULT_STALE_AFTER_MS, formatClaim, holderOf } from './views/signals/pull-claims.ts';
export { readOverview, surveyPulls } from './views/signals/survey.ts';
export { surveyMemoSchema } from './views/signals/survey-memo.ts';
export { computeWatchSignals, type WatchingRole } from './views/signals/watch.ts';
export {
  type WatchCursor,
  type WatchOptions,
  type WatchSignal,
  watchCursorSchema,
} from './views/signals/watch-cursor.ts';
export { explainIssue } from './views/status/explain-issue.ts';
export { explainPull } from './views/status/explain-pull.ts';
export type { Clone } from './views/status/greploop-items.ts';
export { type History, type PastTurn, readHistory } from './views/status/read-history.ts';
export {
  itemOf,
  type Onlooker,
  readAsOnlooker,
  readStatus,
  type StatusPorts,
} from './views/status/read-status.ts';
export { listReviewLoops, type ReviewLoopStatus } from './views/status/review-loops.ts';
export type { Status, StatusItem } from './views/status/status.ts';
export { withBase } from './work/base/read-base.ts';
export { botReasonsFor } from './work/bot/reasons.ts';
export { claimKeyOf } from './work/bot/record.ts';
export { isParked, type Job, threadOf } from './work/job.ts';
export { BLANK_JOURNAL } from './work/journal.ts';
export { launchRecordSchema, type Runner } from './work/launch-records.ts';
export { describeNeed, findNeed, type Need } from './work/need.ts';
export { cancelBody, runningLaunch, steerBody } from './work/orders.ts';
