import { trialSteps } from './base/trial.ts';
import { updateSteps } from './base/update.ts';
import { proveSteps } from './proof/prove-head.ts';
import type { TurnSteps } from './step.ts';
import { addressSteps } from './steps/address.ts';
import { cleanGateSteps } from './steps/clean-gate.ts';
import { implementSteps } from './steps/implement.ts';
import { planSteps } from './steps/propose.ts';
import { roundSteps } from './steps/round.ts';
import { splitSteps } from './steps/split.ts';
import { requoteSteps, verdictSteps } from './steps/verdict.ts';

/** Each kind of turn, by the name that the journal keeps. */
export const STEPS: Readonly<Record<string, TurnSteps | undefined>> = {
  plan: planSteps,
  split: splitSteps,
  implement: implementSteps,
  address: addressSteps,
  review: verdictSteps('review'),
  qa: verdictSteps('qa'),
  round: roundSteps,
  gate: requoteSteps,
  prove: proveSteps,
  trial: trialSteps,
  update: updateSteps,
  'clean-gate': cleanGateSteps,
};
