import type { Task } from '../model/brief.ts';
import { address } from './address.ts';
import { fix } from './fix.ts';
import { implement } from './implement.ts';
import { plan } from './plan.ts';
import { qa } from './qa.ts';
import { review } from './review.ts';
import type { TaskDefinition } from './task.ts';
import { triage } from './triage.ts';

export const TASKS = { implement, address, review, qa, triage, fix, plan } satisfies Record<
  Task,
  TaskDefinition
>;
