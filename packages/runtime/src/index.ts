export { findTool } from './agents/choose-agent.ts';
export { type AgentsOptions, createAgents, probeTool } from './agents/create-agents.ts';
export { findProgram, installedAdapters } from './agents/installed.ts';
export { withoutModelKeys } from './agents/model-keys.ts';
export type { TranscriptEntry } from './agents/transcripts/format.ts';
export {
  isRunnerAlive,
  listTranscripts,
  readTranscript,
  type StoredTranscript,
} from './agents/transcripts/read-transcripts.ts';
export {
  pruneTurnFolders,
  readResultFile,
  type TurnFolder,
  turnFolder,
  writeBrief,
} from './agents/turn-folder.ts';
export { createCheckoutEdits } from './checkout-edits/checkout-edits.ts';
export type { CheckoutEditsOptions } from './checkout-edits/local-git.ts';
export { openSandbox, probeSandbox } from './contain/probe.ts';
export { type Sandbox, type SandboxOptions, sandboxOf } from './contain/sandbox.ts';
export { type Checkout, findCheckout } from './git/checkout.ts';
export { settingsIn, withGitSettings } from './git/environment.ts';
export { type GitOptions, git, tryGit } from './git/git.ts';
export { roleCloneOf } from './guard/machine-facts.ts';
export { createLeakScanner, type LeakScannerOptions } from './leaks/leak-scanner.ts';
export { createGateMachine } from './local-ci/gate-machine.ts';
export { legacyRunnerPid } from './local-ci/legacy-lock.ts';
export { createClock } from './machine/clock.ts';
export { keepAwake } from './machine/keep-awake.ts';
export { keepHeapSmall } from './machine/small-heap.ts';
export { createNotifier, type NotifierOptions } from './notifications/notifier.ts';
export {
  askToStop,
  type DetachedSelf,
  ownNodeArguments,
  startDetachedSelf,
} from './processes/detached-self.ts';
export { processIdentity } from './processes/liveness.ts';
export { endProcessGroup } from './processes/process-group.ts';
export {
  type Environment,
  type ProcessRequest,
  type ProcessResult,
  runProcess,
} from './processes/run-process.ts';
export { withoutCredentials } from './processes/without-credentials.ts';
export { createProver, type GitProver } from './proof/prover.ts';
export { diffTexts } from './session/diff-texts.ts';
export { findRulesChange, pullRules } from './session/pull-rules.ts';
export { updateSession } from './session/session-file.ts';
export { addEntries, removeEntries } from './settings/entries.ts';
export { parseSettings } from './settings/jsonc.ts';
export { readUserFile, writeUserFile } from './settings/user-files.ts';
export { parseJson, readText } from './state/files.ts';
export { homeFolder } from './state/home.ts';
export { createStore } from './state/store.ts';
export type { WorkspaceOptions } from './workspace/clone.ts';
export { lockfileFingerprint } from './workspace/fingerprint.ts';
export { findDamage } from './workspace/health.ts';
export { createWorkspace, type GitWorkspace } from './workspace/workspace.ts';
