import { realpath, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { readText, unlessMissing } from '../state/files.ts';
import type { Clone } from '../workspace/clone.ts';

const SETTING = /^\s*(?:export\s+)?["']?[\w.-]+["']?\s*[=:]\s*["']?([^\s"']{8,})/gm;
const MAX_SETTINGS_BYTES = 16 * 1024;
const MAX_SETTINGS_FILES = 20;

/** Output is posted, so it loses this machine's paths and the values in files such as a copied `.env`. */
export async function outputCleaner(
  clone: Clone,
  workdir: string,
  copied: readonly string[],
): Promise<(output: string) => string> {
  const folders = new Set([await realpath(workdir), workdir]);
  const values: string[] = [];
  const byDots = copied.toSorted(
    (one, other) => Number(basename(other)[0] === '.') - Number(basename(one)[0] === '.'),
  );
  for (const path of byDots.slice(0, MAX_SETTINGS_FILES).map((each) => join(clone.checkout.root, each))) {
    if (((await unlessMissing(stat(path)))?.size ?? 0) > MAX_SETTINGS_BYTES) continue;
    values.push(...[...((await readText(path)) ?? '').matchAll(SETTING)].map(([, value = '']) => value));
  }
  const replacements = [
    ...values.filter((value) => !/^[a-z]+$/.test(value)).map((value) => [value, '***']),
    ...[...folders].flatMap((folder) => [
      [`file://${folder}/`, './'],
      [`${folder}/`, './'],
      [folder, '.'],
    ]),
    ...((clone.env.HOME ?? '').length > 1 ? [[`${clone.env.HOME}/`, '~/']] : []),
  ];
  return (output) => replacements.reduce((text, [from = '', to = '']) => text.replaceAll(from, to), output);
}
