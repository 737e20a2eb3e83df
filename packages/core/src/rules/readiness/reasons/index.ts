import { proofReasons } from '../../proof/reasons.ts';
import { baseReasons } from '../base/reasons.ts';
import type { ReadinessRule } from '../facts.ts';
import { behindReasons } from './behind.ts';
import { changeRequests } from './change-requests.ts';
import { ciReasons } from './checks.ts';
import { conversationReasons } from './conversation.ts';
import { unexplainedBlock } from './merge-blocked.ts';
import { mergeabilityReasons } from './mergeability.ts';
import { newerReleaseReasons } from './newer-release.ts';
import { reviewBotReasons } from './review-bot.ts';
import { stateReasons } from './state.ts';
import { unresolvedReasons } from './unresolved.ts';
import { qaReasons, reviewerReasons } from './verdicts.ts';

/** Every reason against a merge, in the order in which they are shown. */
export const RULES: readonly ReadinessRule[] = [
  stateReasons,
  newerReleaseReasons,
  mergeabilityReasons,
  conversationReasons,
  changeRequests,
  ciReasons,
  proofReasons,
  reviewBotReasons,
  qaReasons,
  reviewerReasons,
  baseReasons,
  // Each of these speaks only when nothing above it does, so a new rule goes before them.
  behindReasons,
  unresolvedReasons,
  unexplainedBlock,
];
