// The public entry. docs/library.md describes it, and every later release keeps it working.

// Adapters
export { readFailure } from './agents/read-failure.ts';
// Reading what was written
export type { Config, ConfigReading } from './config/config.ts';
export { parseConfig } from './config/parse-config.ts';
// Ports
export { LockHeldError, OutsideCallError } from './errors.ts';
// Findings
export { matchFindings, type Remark } from './findings/dedup.ts';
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
} from './forge/snapshot.ts';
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
export { type Prefixed, parsePrefix } from './protocol/prefix.ts';
export type { Role } from './protocol/roles.ts';
// Readiness
export { assessReadiness, type Readiness } from './readiness/assess.ts';
export type { Owner, Reason } from './readiness/reason.ts';
// Signals
export type { Delivery, SignalContext } from './signals/context.ts';
export { formatPollSignals, formatWatchSignals } from './signals/format.ts';
export { computePollSignals, type PollCursor, type PollOptions, type PollSignal } from './signals/poll.ts';
export { computeWatchSignals } from './signals/watch.ts';
export type { WatchCursor, WatchOptions, WatchSignal } from './signals/watch-cursor.ts';
export { GUARD_HOOK_COMMAND } from './skills/guard-hook.ts';
export { type SkillStyle, skillFiles } from './skills/skill-files.ts';
