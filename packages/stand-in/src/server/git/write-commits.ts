import type { BareRepository } from './bare-repository.ts';

/** Text by path. Null deletes the file; text that starts with `#!` is made executable. */
export type Files = Record<string, string | null>;

export interface Signature {
  login: string;
  time: number;
}

export interface NewCommit {
  parent: string | null;
  files: Files;
  message: string;
  by: Signature;
}

const SCRATCH_REF = 'refs/stand-in/scratch';

/** Any number of commits with one git process. */
export function writeCommits(git: BareRepository, commits: NewCommit[]): string[] {
  const input = commits.map(importCommands).join('');
  return git.run(['fast-import', '--quiet', '--force'], { input }).split('\n').filter(Boolean);
}

export function writeCommit(git: BareRepository, commit: NewCommit): string {
  return writeCommits(git, [commit]).join('');
}

export function commitTree(
  git: BareRepository,
  commit: { tree: string; parents: string[]; message: string; by: Signature },
): string {
  const env: Record<string, string> = {};
  for (const role of ['AUTHOR', 'COMMITTER']) {
    env[`GIT_${role}_NAME`] = commit.by.login;
    env[`GIT_${role}_EMAIL`] = emailOf(commit.by);
    env[`GIT_${role}_DATE`] = dateOf(commit.by);
  }
  const parents = commit.parents.flatMap((parent) => ['-p', parent]);
  return git.run(['commit-tree', commit.tree, ...parents], { input: commit.message, env }).trim();
}

function importCommands(commit: NewCommit): string {
  const lines = [
    `reset ${SCRATCH_REF}`,
    `commit ${SCRATCH_REF}`,
    'mark :1',
    `committer ${commit.by.login} <${emailOf(commit.by)}> ${dateOf(commit.by)}`,
    data(`${commit.message}\n`),
  ];
  if (commit.parent !== null) lines.push(`from ${commit.parent}`);
  for (const [path, text] of Object.entries(commit.files)) {
    const quoted = JSON.stringify(path);
    if (text === null) lines.push(`D ${quoted}`);
    else lines.push(`M ${text.startsWith('#!') ? '755' : '644'} inline ${quoted}`, data(text));
  }
  return `${lines.join('\n')}\n\nget-mark :1\n`;
}

function data(text: string): string {
  return `data ${Buffer.byteLength(text)}\n${text}`;
}

function emailOf(by: Signature): string {
  return `${by.login.replace(/\W/g, '-')}@example.invalid`;
}

function dateOf(by: Signature): string {
  return `${Math.floor(by.time / 1000)} +0000`;
}
