import { clip, tail } from '../text/excerpts.ts';

const FIRST_FAILURE =
  /^ *(?:not ok \d|✖ failing tests|--- FAIL|=+ (?:FAILURES|ERRORS) =|FAIL\b|failures:|\d+ failing)/m;
const TAP_DETAIL = /^ *(?:---|(?:location|failureType|type): .*)$/gm;
const NOISE =
  /^ *(?:duration_ms: .*|[^ \n][^\n]{0,200}\bnode:(?:internal|async_hooks).*|at new Promise .*|new Promise \(<anonymous>\))\n/gm;

/** The part of a test run that a person wants: from its first failure on, or else its end. */
export function failureExcerpt(output: string, max: number): string {
  const text = output.replace(NOISE, '').trimEnd();
  const start = text.search(FIRST_FAILURE);
  return text.length <= max || start < 0 ? tail(text, max) : clip(text.slice(start), max);
}

/** The same in one line, for a notice. */
export function failureLine(output: string): string {
  const text = failureExcerpt(output, output.length);
  const telling = text.slice(Math.max(0, text.search(FIRST_FAILURE))).replace(TAP_DETAIL, '');
  return clip(telling.replace(/\s+/g, ' ').trim(), 300) || '(no output)';
}
