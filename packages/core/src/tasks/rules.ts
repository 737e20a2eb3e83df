import type { Section } from '../model/brief.ts';
import { CONVENTION_FILES } from '../model/products.ts';
import type { Forge } from '../ports/forge.ts';
import type { Config } from '../rules/config/config.ts';
import { clip } from '../rules/text/excerpts.ts';
import { visibleText } from '../rules/text/visible-text.ts';

const MAX_RULES_CHARACTERS = 150_000;

type RulesSource = Pick<Forge, 'file' | 'filesUnder'>;

export interface RuleFile {
  path: string;
  text: string;
}

/** `AGENTS.md` and the `rules` files, from the default branch, so that a pull request cannot rewrite them. */
export async function readRuleFiles(forge: RulesSource, config: Pick<Config, 'rules'>): Promise<RuleFile[]> {
  async function readEntry(entry: string): Promise<RuleFile[]> {
    const paths = entry.endsWith('/') ? await forge.filesUnder(entry.slice(0, -1)) : [entry];
    const texts = await Promise.all(paths.map((path) => forge.file(path)));
    return paths.flatMap((path, index) => {
      const text = texts[index];
      return typeof text === 'string' ? { path, text: visibleText(text) } : [];
    });
  }

  const files = (await Promise.all([...new Set(['AGENTS.md', ...config.rules])].map(readEntry))).flat();
  return [...new Map(files.map((file) => [file.path, file])).values()];
}

export async function readRules(forge: RulesSource, config: Config): Promise<Section[]> {
  const all = await readRuleFiles(forge, { rules: [...config.rules, ...CONVENTION_FILES] });
  // One such file is often a link to another.
  const distinct = all.filter(({ text }, index) => all.findIndex((file) => file.text === text) === index);
  const files = distinct.map(({ path, text }) => `==> ${path}\n${text}`);
  if (files.length === 0) return [];
  return [
    {
      title: "The project's rules, from the default branch",
      text: clip(files.join('\n\n'), MAX_RULES_CHARACTERS),
    },
  ];
}
