// The public entry. docs/library.md describes it, and every later release keeps it working.

// Ports
export { LockHeldError, OutsideCallError } from './model/errors.ts';
export type { Owner, Reason } from './model/reason.ts';
export type { Role } from './model/roles.ts';
export type {
  Author,
  Check,
  Comment,
  InlineComment,
  Issue,
  IssueSnapshot,
  Pull,
  PullSnapshot,
  Review,
} from './model/snapshot.ts';
export type * from './ports/adapter.ts';
export type { Spend } from './ports/agents.ts';
export type { Changes, Forge, ForgeEffect, ForgeOutcome, Repository } from './ports/forge.ts';
export type {
  Clock,
  LeakScanner,
  Notification,
  Notifier,
  Report,
  Reporter,
  Store,
  StoredFormat,
} from './ports/machine.ts';
// Adapters
export { jsonLines } from './rules/agents/json-lines.ts';
export { readFailure } from './rules/agents/read-failure.ts';
// Reading what was written
export type { Config, ConfigReading } from './rules/config/config.ts';
export { parseConfig } from './rules/config/parse-config.ts';
// Findings
export { matchFindings, type Remark } from './rules/findings/dedup.ts';
export { type Prefixed, parsePrefix } from './rules/protocol/prefix.ts';
// Readiness
export { assessReadiness, type Readiness } from './rules/readiness/assess.ts';
export {
  DENIED_COMMANDS,
  GUARD_HOOK_COMMAND,
  guardCommandIn,
  LOOP_COMMANDS,
} from './rules/skills/guard-hook.ts';
export { jsonFile } from './rules/skills/json-file.ts';
export { type SkillStyle, skillFiles, skillPrompts } from './rules/skills/skill-files.ts';
// Signals
export type { Delivery, SignalContext } from './views/signals/context.ts';
export { formatPollSignals, formatWatchSignals } from './views/signals/format.ts';
export {
  computePollSignals,
  type PollCursor,
  type PollOptions,
  type PollSignal,
} from './views/signals/poll.ts';
export { computeWatchSignals } from './views/signals/watch.ts';
export type { WatchCursor, WatchOptions, WatchSignal } from './views/signals/watch-cursor.ts';
