import { type GitOptions, git } from './git.ts';

/** Adds the line that `git commit --signoff` would, unless the message has it. */
export async function signedOff(message: string, options: GitOptions): Promise<string> {
  const committer = (await git(['var', 'GIT_COMMITTER_IDENT'], options)).replace(/ \d+ [+-]\d+$/, '');
  const flags = ['--no-divider', '--if-exists=addIfDifferent', `--trailer=Signed-off-by: ${committer}`];
  return `${await git(['interpret-trailers', ...flags], { ...options, stdin: message })}\n`;
}
