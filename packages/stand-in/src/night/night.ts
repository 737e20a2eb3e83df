import type { StandInRepo } from '../server/stand-in-repo.ts';
import type { StandIn } from '../server/start-stand-in.ts';
import { STORIES } from './stories.ts';

const NAME = 'operator/invoices';

const FILES = {
  'package.json': '{ "name": "invoices", "private": true, "type": "module" }\n',
  'AGENTS.md': `# invoices

## Agent loop

repo: ${NAME}
quality-gates: node --test
ci-grace: 0s
max-open-prs: 20
`,
  'src/format.js': `export function format(cents) {
  return (cents / 100).toFixed(2);
}
`,
};

/** A project with a night's issues. */
export function createNightProject(standIn: StandIn): StandInRepo {
  const repo = standIn.createRepo({ name: NAME, files: FILES });
  for (const { title, body, labels, as } of STORIES) repo.createIssue({ title, body, labels, as });
  return repo;
}

/** Does to a ready pull request what its story says the operator did. */
export function endStory(repo: StandInRepo, pull: number): void {
  const { title, state } = repo.pull(pull);
  const ending = STORIES.find((story) => story.title === title)?.ending;
  if (state !== 'open') return;
  if (ending === 'merge') repo.merge(pull, { method: 'squash' });
  if (ending === 'close')
    for (const number of [STORIES.findIndex((story) => story.title === title) + 1, pull]) repo.close(number);
}
