import { type ReactNode, useEffect, useSyncExternalStore } from 'react';
import type { RepoView } from '../api.ts';
import { AtWork } from './at-work.tsx';
import { type RequestError, useBoard } from './client.ts';
import { History } from './history.tsx';
import { jobsIn, outsidersIn } from './jobs.ts';
import { NeedsYou } from './needs-you.tsx';
import { Notices } from './notices.tsx';
import { Empty } from './parts.tsx';
import { cost } from './words.ts';

function onHashChange(changed: () => void): () => void {
  addEventListener('hashchange', changed);
  return () => removeEventListener('hashchange', changed);
}

export function App(): ReactNode {
  const { value, error } = useBoard();
  const hash = useSyncExternalStore(onHashChange, () => location.hash);
  const repos = value?.repos ?? [];
  const statuses = repos.flatMap(({ status }) => status ?? []);
  const waiting = [
    ...jobsIn(repos, error === null, ['needsYou', 'parked']),
    ...outsidersIn(repos, error === null),
  ];
  const working = jobsIn(repos, error === null, ['inProgress']);
  const today = statuses[0]?.spend.thisMachineToday;

  const first = {
    hash: '#needs-you',
    title: 'Needs you',
    count: waiting.length,
    content: <NeedsYou jobs={waiting} atWork={working.length} />,
  };
  const views = [
    first,
    {
      hash: '#at-work',
      title: 'At work',
      count: working.length,
      content: <AtWork jobs={working} statuses={statuses} />,
    },
    {
      hash: '#history',
      title: 'History',
      count: 0,
      content: <History stamp={`${waiting.length} ${working.length} ${today?.turns}`} />,
    },
  ];
  const view = views.find((candidate) => candidate.hash === hash) ?? first;
  useEffect(() => {
    document.title = `${waiting.length > 0 ? `(${waiting.length}) ` : ''}agent-loop`;
  }, [waiting.length]);

  return (
    <Notices>
      <header>
        <div className="bar">
          <span className="brand">agent-loop</span>
          <nav aria-label="Views">
            {views.map(({ hash: target, title, count }) => (
              <a key={target} href={target} aria-current={target === view.hash ? 'page' : undefined}>
                {title} {count > 0 && <span className="count">{count}</span>}
              </a>
            ))}
          </nav>
          {today && <span className="quiet today">{cost(today)} today</span>}
        </div>
      </header>
      <main>
        <h1>{view.title}</h1>
        <Troubles error={error} repos={repos} />
        {statuses.length > 0 && view.content}
        {value?.repos.length === 0 && (
          <Empty title="No repository yet">
            Start <code>agent-loop run</code> in a clone, or name one with{' '}
            <code>agent-loop board --repo OWNER/REPO</code>. <code>agent-loop demo board</code> shows a
            scripted night.
          </Empty>
        )}
      </main>
    </Notices>
  );
}

function Troubles({ error, repos }: { error: RequestError | null; repos: RepoView[] }): ReactNode {
  if (error) {
    return (
      <p className="notice bad" role="alert">
        {error.status === 401
          ? 'The board was started again. Open the new address that it printed.'
          : 'The board’s server is gone, so this page is out of date. Start agent-loop board again.'}
      </p>
    );
  }
  return repos.map(({ repo, status, problem }) => {
    if (problem === null && status !== null) return null;
    return problem === null ? (
      <p className="quiet loading" key={repo}>
        Reading {repo}…
      </p>
    ) : (
      <p className="notice bad" role="alert" key={repo}>
        {repo} cannot be read{status && ', so its jobs here are out of date'}: {problem}
      </p>
    );
  });
}
