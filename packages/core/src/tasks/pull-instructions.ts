import { TASKS } from './tasks.ts';

export const IMPLEMENT = TASKS.implement.instructions;
export const ADDRESS = TASKS.address.instructions;
export const REVIEW = TASKS.review.instructions;
export const QA = TASKS.qa.instructions;
