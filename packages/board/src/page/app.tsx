import { type ReactNode, useEffect, useSyncExternalStore } from 'react';
import { AtWork } from './at-work.tsx';
import { useBoard } from './client.ts';
import { History } from './history.tsx';
import { jobsIn, outsidersIn } from './jobs.ts';
import { NeedsYou } from './needs-you.tsx';
import { Notices } from './notices.tsx';
import { Empty } from './parts.tsx';
import { PausedAgents, SilentRoles, Troubles } from './troubles.tsx';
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
  const isWhole =
    !error && repos.every(({ status, problem }) => problem === null && status?.unread.length === 0);
  const today = statuses[0]?.spend.thisMachineToday;

  const first = {
    hash: '#needs-you',
    title: 'Needs you',
    count: waiting.length,
    content: (
      <>
        <SilentRoles statuses={statuses} />
        <NeedsYou
          jobs={waiting}
          atWork={working.filter(({ item }) => item.state !== 'silent').length}
          isWhole={isWhole}
        />
      </>
    ),
  };
  const views = [
    first,
    {
      hash: '#at-work',
      title: 'At work',
      count: working.length,
      content: (
        <>
          <SilentRoles statuses={statuses} />
          <PausedAgents statuses={statuses} />
          <AtWork jobs={working} statuses={statuses} isWhole={isWhole} />
        </>
      ),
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
          {today && today.turns > 0 && <span className="quiet today">{cost(today)} in 24 hours</span>}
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
