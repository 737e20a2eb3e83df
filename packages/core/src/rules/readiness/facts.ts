import type { Gap, Moment, Reason } from '../../model/reason.ts';
import type { PullSnapshot } from '../../model/snapshot.ts';
import type { Config, ConfigReading } from '../config/config.ts';
import type { Conversation } from '../protocol/conversation.ts';
import type { BaseStanding } from './base/trials.ts';
import type { Ci } from './ci.ts';

export interface AssessOptions {
  /** What a review bot has against the head. They come before the reviewer's turn. */
  botReasons?: Reason[];
  /** `bot`: the absence of `botReasons` stands for the reviewer's approval. */
  approval?: 'reviewer' | 'bot';
  gaps?: readonly Gap[];
  /** When the forge was first seen to lag behind the branch or the merge. It does not say so itself. */
  laggingSince?: number | null;
}

/** All that a reason or a note may rest on. */
export interface Facts {
  snapshot: PullSnapshot;
  reading: ConfigReading;
  /** The defaults, where the block cannot be used. */
  config: Config;
  conversation: Conversation;
  ci: Ci;
  base: BaseStanding;
  moment: Moment;
  options: AssessOptions;
}

/** `earlier` holds what the rules before this one have found. */
export type ReadinessRule = (facts: Facts, earlier: readonly Reason[]) => Reason[];
