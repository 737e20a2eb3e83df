import type { StandInRepo } from '../server/stand-in-repo.ts';
import type { StandIn } from '../server/start-stand-in.ts';
import { STORIES } from './stories.ts';

const NAME = 'operator/invoices';
const SLOW_CI_MS = 10 * 60_000;
const UNATTENDED_MS = 40 * 60_000;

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
  repo.events.on('pull-opened', ({ title, head }) => startCi(repo, title, head));
  return repo;
}

function startCi(repo: StandInRepo, title: string, head: string): void {
  const { name, failure } = STORIES.find((story) => story.title === title)?.ci ?? {};
  if (name === undefined) return;
  repo.setCheck(
    head,
    failure ? { name, conclusion: 'failure', log: failure } : { name, status: 'in_progress' },
  );
  if (!failure) setTimeout(() => repo.setCheck(head, { name, conclusion: 'success' }), SLOW_CI_MS).unref();
}

/** A second project, where a pull request has long waited for a reviewer that nobody started. */
export function createUnattendedProject(standIn: StandIn): StandInRepo {
  standIn.clock.advance(-UNATTENDED_MS);
  const repo = standIn.createRepo({
    name: 'operator/website',
    files: { 'AGENTS.md': '## Agent loop\n\nrepo: operator/website\nci-grace: 0s\n' },
  });
  repo.openPull({
    title: 'Add a page of prices',
    body: 'One table, with the three plans.',
    files: { 'prices.md': '# Prices\n\nThe first ten invoices of a month are free.\n' },
  });
  standIn.clock.advance(UNATTENDED_MS);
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
