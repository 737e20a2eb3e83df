import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '@agent-loop/runtime';
import type { Workflow } from './project-ci.ts';

const FOLDERS = ['', '.github', 'docs'];
const GUIDES = [
  'CONTRIBUTING.md',
  'CONTRIBUTING.rst',
  'CONTRIBUTING',
  'contributing.md',
  'pull_request_template.md',
  'PULL_REQUEST_TEMPLATE.md',
  'AGENTS.md',
];
const DCO_FILES = ['DCO', 'DCO.md', 'DCO.txt', '.github/dco.yml'];
const SIGN_OFF =
  /Signed-off-by|Developer(?:['’]s)? Certificate of Origin|\bDCO\b|--signoff\b|git commit -s\b/i;
const DENIAL = /\b(?:no|not|never|don['’]t)\b(?: \w+){0,2} (?:need|require|use|add)|\bno (?:DCO|sign)/i;

/** Whether the project asks for a `Signed-off-by` line: in its guides, by a DCO file, or in a job that checks it. */
export async function asksForSignOff(root: string, workflows: Workflow[]): Promise<boolean> {
  if (DCO_FILES.some((file) => existsSync(join(root, file)))) return true;
  const names = workflows.flatMap(({ name, jobs }) => [name, ...Object.keys(jobs)]);
  if (names.some((name) => /(?<![a-z])dco(?![a-z])/i.test(name))) return true;
  const paths = FOLDERS.flatMap((folder) => GUIDES.map((guide) => join(root, folder, guide)));
  const guides = await Promise.all(paths.map((path) => readText(path).catch(() => null)));
  const sentences = guides.flatMap((text) => text?.split(/\n|\. /) ?? []);
  return sentences.some((sentence) => SIGN_OFF.test(sentence) && !DENIAL.test(sentence));
}
