import { DEFAULT_BOT } from '../../model/products.ts';
import { withoutInvisible } from '../text/characters.ts';
import { clip } from '../text/excerpts.ts';
import { type Config, type ConfigReading, configSchema, DEFAULT_CONFIG } from './config.ts';
import type { ConfigKey } from './keys.ts';
import { type Line, readSections, type Sections } from './sections.ts';
import { MAX_SETTING_LENGTH, readSettings, type Setting } from './settings.ts';
import { unquote } from './typed-text.ts';

/** GitHub's contents API stops at 1 MB too. */
const MAX_AGENTS_MD_LENGTH = 1_000_000;

class ConfigRefusal extends Error {
  constructor(line: Pick<Line, 'number'> | null, problem: string) {
    super(`AGENTS.md${line ? ` line ${line.number}` : ''}: ${problem}`);
  }
}

/** Reads the `## Agent loop` block. Null stands for a repository without `AGENTS.md`. */
export function parseConfig(agentsMd: string | null): ConfigReading {
  try {
    const sections = readSections(plainText(agentsMd ?? ''));
    const settings = readSettings(sections.lines);
    refuseStrays(sections, settings);
    if (!sections.hasBlock) return { kind: 'absent', config: DEFAULT_CONFIG };
    return { kind: 'read', config: configOf(settings.filter(isInBlock)) };
  } catch (error) {
    if (error instanceof ConfigRefusal) return { kind: 'invalid', problem: error.message };
    throw error;
  }
}

function plainText(file: string): string {
  if (file.length > MAX_AGENTS_MD_LENGTH) {
    throw new ConfigRefusal(null, 'it is over the limit of 1 MB; move text into files named under `rules`');
  }
  if (file.includes('\0')) throw new ConfigRefusal(null, 'it is not UTF-8 text; save it as UTF-8');
  return withoutInvisible(file).replace(/\p{Zs}/gu, ' ');
}

function isInBlock({ line, key }: Setting): boolean {
  return line.place === 'block' || (line.place === 'after-title' && key !== undefined);
}

/** Settings that would be lost without a word: all of them when there is no block, and any cap. */
function refuseStrays({ hasBlock, nearMiss }: Sections, settings: Setting[]): void {
  if (!hasBlock && nearMiss) {
    throw new ConfigRefusal(
      nearMiss,
      `${shown(nearMiss.text)} does not open the block; write "## Agent loop"`,
    );
  }
  const stray = settings.find(({ line, key, fault }) => {
    if (line.place !== 'outside' || !key || fault === 'no-colon') return false;
    return key.isCap || (!hasBlock && !fault && !line.isFenced && key.name.includes('-'));
  });
  if (stray) {
    throw new ConfigRefusal(
      stray.line,
      `${stray.name} is outside the block; move it under the heading "## Agent loop"`,
    );
  }
}

function configOf(settings: Setting[]): Config {
  const chosen = new Map<ConfigKey, { setting: Setting; value: unknown }>();
  for (const setting of withoutOverruled(settings)) {
    const key = keyOf(setting);
    if (unquote(setting.value) === '') continue;
    const value = key.kind.read(setting.value);
    if (value === undefined) {
      throw new ConfigRefusal(
        setting.line,
        `${key.name} cannot be ${shown(setting.value)}; write ${key.kind.expected}`,
      );
    }
    const earlier = chosen.get(key);
    if (earlier && JSON.stringify(earlier.value) !== JSON.stringify(value)) {
      const where = `line ${earlier.setting.line.number}`;
      throw new ConfigRefusal(setting.line, `${key.name} has another value on ${where}; keep one of the two`);
    }
    chosen.set(key, { setting, value });
  }
  const fields = [...chosen]
    .filter(([{ field }, { value }]) => field !== null && !(Array.isArray(value) && value.length === 0))
    .map(([{ field }, { value }]) => [field, value]);
  return withDistinctLabels(withReleasedBot(configSchema.parse(Object.fromEntries(fields))));
}

/** `reviewBot` is frozen, and stays the one place for the bot that it can name. */
function withReleasedBot({ reviewBots: named = [], ...config }: Config): Config {
  const reviewBots = named.filter((name) => name !== DEFAULT_BOT.name);
  const reviewBot = named.find((name) => name === DEFAULT_BOT.name) ?? null;
  return { ...config, reviewBot, ...(reviewBots.length > 0 && { reviewBots }) };
}

/** In protocol 0.2 the first plain `key: value` wins, and other lines about that key are ignored. */
function withoutOverruled(settings: Setting[]): Setting[] {
  const winners = new Map<ConfigKey | undefined, Setting>();
  for (const setting of settings) {
    const { key, line } = setting;
    const isPlain = key?.since === '0.2' && line.text.startsWith(`${key.name}:`);
    if (isPlain && !winners.has(key)) winners.set(key, setting);
  }
  return settings.filter(
    (setting) => setting.fault === 'unknown-key' || (winners.get(setting.key) ?? setting) === setting,
  );
}

function keyOf({ line, name, key, value, fault }: Setting): ConfigKey {
  if (!key) {
    throw new ConfigRefusal(line, `unknown key "${name}"; remove the line, or use a key from docs/config.md`);
  }
  if (fault === 'unknown-key')
    throw new ConfigRefusal(line, `unknown key "${name}"; did you mean "${key.name}"?`);
  if (fault === 'no-colon')
    throw new ConfigRefusal(line, `no colon after the key; write "${key.name}: ${value}"`);
  if (fault === 'too-long') {
    throw new ConfigRefusal(
      line,
      `${key.name} is over the limit of ${MAX_SETTING_LENGTH} characters; shorten it`,
    );
  }
  return key;
}

function withDistinctLabels(config: Config): Config {
  const { inProgressLabel, blockedLabel, needsOperatorLabel, pickLabel } = config;
  const labels = [inProgressLabel, blockedLabel, needsOperatorLabel, pickLabel].map((name) =>
    name?.toLowerCase(),
  );
  const repeated = labels.find((name, index) => labels.indexOf(name) !== index);
  if (repeated)
    throw new ConfigRefusal(null, `two label keys both name "${repeated}"; give each a label of its own`);
  return config;
}

function shown(text: string): string {
  return JSON.stringify(clip(text, 60));
}
