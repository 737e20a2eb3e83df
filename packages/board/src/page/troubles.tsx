// What keeps the page, or the work, from going on.
import type { Status } from '@agent-loop/core/internal';
import type { ReactNode } from 'react';
import type { RepoView } from '../api.ts';
import type { RequestError } from './client.ts';
import { Line } from './parts.tsx';
import { counted, dateAndTime, roleName, sentence } from './words.ts';

export function Troubles({ error, repos }: { error: RequestError | null; repos: RepoView[] }): ReactNode {
  if (error?.status === 401)
    return <Alert title="The board was started again." text="Open the new address that it printed." />;
  if (error) {
    const text = 'This page is out of date. Start `agent-loop board` again, and open its address.';
    return <Alert title="The board’s server is gone." text={text} />;
  }
  return repos.map(({ repo, status, problem }) => {
    if (problem !== null) {
      const title = `${repo} cannot be read${status ? ', so its jobs here are out of date' : ''}.`;
      return <Alert key={repo} title={title} text={`${sentence(problem)} The board keeps trying.`} />;
    }
    if (status?.unread.length === 0) return null;
    return (
      <p className="quiet loading" key={repo}>
        Reading {status && `${counted(status.unread.length, 'more job')} of `}
        {repo}…
      </p>
    );
  });
}

function Alert({ title, text }: { title: string; text: string }): ReactNode {
  return (
    <p className="notice bad" role="alert">
      <strong>{title}</strong> <Line text={text} />
    </p>
  );
}

export function SilentRoles({ statuses }: { statuses: Status[] }): ReactNode {
  return statuses.flatMap(({ repo, silentRoles }) =>
    silentRoles.map((role) => (
      <p className="notice ask" key={`${repo} ${role}`}>
        <strong>
          Nobody is taking the {roleName(role)}’s turns in {repo}.
        </strong>{' '}
        Is <code>agent-loop run</code> going there?
      </p>
    )),
  );
}

export function PausedAgents({ statuses }: { statuses: Status[] }): ReactNode {
  // Pauses are the machine's, so every repository has the same.
  return statuses[0]?.pausedAgents.map(({ agent, until, reason }) => (
    <p className="notice busy" key={agent}>
      <strong>
        {agent} is paused until {dateAndTime(until)}.
      </strong>{' '}
      <Line text={sentence(reason)} />
    </p>
  ));
}
