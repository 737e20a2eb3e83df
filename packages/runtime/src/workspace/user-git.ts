import { resolve } from 'node:path';
import type { Checkout } from '../git/checkout.ts';
import type { GitSetting } from '../git/environment.ts';
import { git, splitOnNul } from '../git/git.ts';
import type { Environment } from '../processes/run-process.ts';

/** How git is set up in the user's checkout. Read once, before any agent of this process has run. */
export interface UserGit {
  /** Every scope, with includes resolved. */
  settings: GitSetting[];
  gitFolder: string;
  hooksFolder: string;
  objectFormat: string;
}

export async function readUserGit({ root }: Checkout, env: Environment): Promise<UserGit> {
  const questions = ['--git-common-dir', '--git-path', 'hooks', '--show-object-format'];
  const [list, answers] = await Promise.all([
    git(['config', '--list', '-z'], { cwd: root, env }),
    git(['rev-parse', ...questions], { cwd: root, env }),
  ]);
  const [gitFolder = '', hooksFolder = '', objectFormat = ''] = answers.split('\n');
  const settings = splitOnNul(list).map((entry): GitSetting => {
    const [key = '', ...lines] = entry.split('\n');
    return [key, lines.length === 0 ? 'true' : lines.join('\n')];
  });
  return {
    settings,
    gitFolder: resolve(root, gitFolder),
    hooksFolder: resolve(root, hooksFolder),
    objectFormat,
  };
}

export function signsCommits({ settings }: UserGit): boolean {
  const value = settings.findLast(([key]) => key === 'commit.gpgsign')?.[1] ?? 'false';
  return !/^(false|no|off|0|)$/i.test(value);
}

/** The whole config file of a repository of ours. */
export function configText({ objectFormat }: UserGit, settings: readonly GitSetting[]): string {
  const format: GitSetting[] =
    objectFormat === 'sha1'
      ? [['core.repositoryformatversion', '0']]
      : [
          ['core.repositoryformatversion', '1'],
          ['extensions.objectformat', objectFormat],
        ];
  return [...format, ...settings].map(settingText).join('');
}

function settingText([key, value]: GitSetting): string {
  const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  const [section, ...middle] = key.split('.');
  const name = middle.pop();
  const header = middle.length === 0 ? section : `${section} ${quoted(middle.join('.'))}`;
  return `[${header}]\n\t${name} = ${quoted(value)}\n`;
}
