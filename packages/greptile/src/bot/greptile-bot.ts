import { proseOf, type ReviewBot } from '@agent-loop/core/internal';
import { isAuthor, ownsCheck } from './activity.ts';
import { readGreptile } from './reading.ts';

/** Greptile's GitHub app. */
export const greptileBot: ReviewBot = {
  name: 'Greptile',
  trigger: '@greptileai review',
  isTrigger: (text) => /(?<![\w/])@greptile(?:ai|-apps)?(?![\w-])/i.test(proseOf(text)),
  isAuthor,
  ownsCheck,
  read: readGreptile,
};
