import { extname } from 'node:path';

export interface Passage {
  text: string;
  /** Some rules apply to one kind of file. */
  path?: string;
}

/** A shorter token could be a word of any text. */
const MIN_TOKEN_LENGTH = 8;

/** The kinds of secret in a passage, never the secrets themselves. */
export async function findSecrets(passage: Passage, tokens: readonly string[]): Promise<string[]> {
  const kinds = await secretlintKinds(passage);
  return [...findToken(passage.text, tokens), ...new Set(kinds.map((kind) => `a secret (${kind})`))];
}

export function findToken(text: string, tokens: readonly string[]): string[] {
  const hasToken = tokens.some((token) => token.length >= MIN_TOKEN_LENGTH && text.includes(token));
  return hasToken ? ['the forge token'] : [];
}

async function secretlintKinds({ text, path = 'post.txt' }: Passage): Promise<string[]> {
  const [{ lintSource }, preset, { secretLintProfiler }] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
    import('@secretlint/profiler'),
  ]);
  // Its profiler keeps every mark and searches them all, so each scan would be slower than the last.
  secretLintProfiler.mark = () => {};
  const rules = preset.rules
    // Whoever wrote the text must not be able to turn the scan off with a comment.
    .filter((rule) => rule.meta.id !== '@secretlint/secretlint-rule-filter-comments')
    .map((rule) => ({ id: rule.meta.id, rule }));
  const { messages } = await lintSource({
    source: { content: text, filePath: path, ext: extname(path), contentType: 'text' },
    options: { config: { rules }, noPhysicFilePath: true },
  });
  return messages.map((message) => message.messageId);
}
