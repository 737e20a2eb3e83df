import type { InstalledFile, Place } from '../../ports/adapter.ts';
import { INSTALL_LINE } from '../agents/find-adapter.ts';
import { SKILLS, type Skill } from './skills.ts';

export interface SkillStyle {
  /** Put before each name. The default keeps our skills from replacing a user's in a shared folder. */
  prefix?: string;
  /** The tool's placeholder for what the user typed after the skill's name. */
  argumentsPlaceholder?: string;
  /** The tool's placeholder for the session's effort, which a model may not know. */
  effortPlaceholder?: string;
  /** How to run a long wait in this tool. */
  waiting?: string;
  /** Further front matter, as YAML lines. */
  frontMatter?(skill: { name: string; usage: string }): string[];
}

/** Our skills in the Agent Skills format, as `NAME/SKILL.md` files under a folder. */
export function skillFiles(folder: Place, style: SkillStyle = {}): InstalledFile[] {
  return SKILLS.map((skill) => {
    const name = `${style.prefix ?? 'agent-loop-'}${skill.name}`;
    const frontMatter = [
      `name: ${name}`,
      `description: ${JSON.stringify(skill.description)}`,
      ...(style.frontMatter?.(skill) ?? []),
    ];
    const content = `---\n${frontMatter.join('\n')}\n---\n\n${skillText(skill, style)}`;
    return { base: folder.base, path: `${folder.path}/${name}/SKILL.md`, content };
  });
}

/** The same skills as plain prompts, for a tool's own kind of command. */
export function skillPrompts(style: SkillStyle = {}): { name: string; description: string; text: string }[] {
  return SKILLS.map((skill) => ({
    name: skill.name,
    description: skill.description,
    text: skillText(skill, style),
  }));
}

function skillText(skill: Skill, style: SkillStyle): string {
  const given = style.argumentsPlaceholder ?? 'whatever the user gave with the request';
  const paragraphs = [
    `Arguments (\`${skill.usage}\`): ${given}`,
    skill.steps.map((step, index) => `${index + 1}. ${step}`).join('\n'),
    `Run each \`agent-loop\` command alone and exactly as printed: a \`cd\`, pipe, \`&&\` or variable makes it miss its permission rule. If \`agent-loop\` is not found, tell the user to install it (\`${INSTALL_LINE}\`), and stop.`,
    skill.name.startsWith('start-') && style.effortPlaceholder && `Your effort: ${style.effortPlaceholder}`,
    skill.name === 'setup' ? undefined : style.waiting,
  ];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}
