import type { Config } from '../config/config.ts';

/** The names in `review-bot`. A `Config` of an earlier release has only `reviewBot`. */
export function reviewBotsOf({ reviewBot }: Config): string[] {
  return reviewBot === null ? [] : [reviewBot];
}
