import { stripVTControlCharacters } from 'node:util';
import { findSecrets } from '../../leaks/secrets.ts';
import type { Environment } from '../../processes/run-process.ts';

const MASK = '[masked]';
/** A shorter value could be a word of any text. */
const MIN_SECRET_LENGTH = 8;
const SECRET_NAME = /TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIAL|_KEY\b|_PAT\b|WEBHOOK/;
const SHAPES: [RegExp, string][] = [
  [/-----BEGIN [A-Z ]{0,20}PRIVATE KEY[\s\S]*?(?:-----END [A-Z ]{0,30}-----|$)/g, MASK],
  // The middle of a key that came in pieces.
  [/^(?![\da-f]+$)(?=.*\d)[A-Za-z\d+/]{60,76}={0,2}$/gm, MASK],
  [/(:\/\/[^\s/:@]{0,100}:)[^\s/@]{1,200}@/g, `$1${MASK}@`],
  [
    new RegExp(String.raw`((?:${SECRET_NAME.source})\w{0,40}=["']?)[^\s"'$]{${MIN_SECRET_LENGTH},}`, 'g'),
    `$1${MASK}`,
  ],
];
const START_OF_A_TOKEN = /\b(?:gh[pousr]_|github_pat_|sk-|AKIA|xox|npm_|glpat-)[\w-]*$/;

/** Takes secrets out of text that is kept: those of this process, and those that have a known shape. */
export class Masker {
  private readonly secrets: string[];

  constructor(env: Environment, others: readonly string[] = []) {
    const values = Object.entries(env).flatMap(([name, value]) => (SECRET_NAME.test(name) && value) || []);
    this.secrets = [...values, ...others]
      .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
      .sort((left, right) => right.length - left.length);
  }

  async mask(text: string): Promise<string> {
    return (await maskLines(this.maskQuickly(text).split('\n'))).join('\n');
  }

  /** Without the secret scan, which is too slow for megabytes. */
  maskQuickly(text: string): string {
    let masked = stripVTControlCharacters(text);
    for (const secret of this.secrets) masked = masked.replaceAll(secret, MASK);
    for (const [shape, replacement] of SHAPES) masked = masked.replace(shape, replacement);
    return masked;
  }

  /** Whether the rest of a secret could follow, so that the text must not be judged yet. */
  mayEndInSecret(text: string): boolean {
    const lastWord = /[\w+/.-]{3,}$/.exec(text.slice(-200))?.[0];
    if (!lastWord) return false;
    return START_OF_A_TOKEN.test(lastWord) || this.secrets.some((secret) => secret.startsWith(lastWord));
  }
}

/** The scan says only whether a text holds a secret, so the lines that do are found by halving. */
async function maskLines(lines: string[]): Promise<string[]> {
  const text = lines.join('\n');
  const [found] = text.length < MIN_SECRET_LENGTH ? [] : await findSecrets({ text }, []);
  if (found === undefined) return lines;
  if (lines.length === 1) return [`[masked: a line with ${found}]`];
  const middle = lines.length >> 1;
  return [...(await maskLines(lines.slice(0, middle))), ...(await maskLines(lines.slice(middle)))];
}
