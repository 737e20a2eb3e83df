import type { JobDetail } from '@agent-loop/core/internal';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Actions } from './actions.tsx';
import { pathOf, useAnswer, useLiveAnswer } from './client.ts';
import { Evidence, Timeline } from './evidence.tsx';
import { badgeOf, type Job, messageOf } from './jobs.ts';
import { Awaited, Badge, Line, Link, Markdown, Output, Part } from './parts.tsx';
import { ago, cost } from './words.ts';

const OUTPUT_EVERY_MS = 1000;

/** Until the operator has folded or unfolded it, `isOpenAtFirst` decides. */
export function JobCard({ job, isOpenAtFirst }: { job: Job; isOpenAtFirst: boolean }): ReactNode {
  const { repo, number, item } = job;
  const [isOpen, setOpen] = useState(isOpenAtFirst);
  const { label, tone } = badgeOf(job);
  const facts = [
    `${repo}${number === null ? '' : ` #${number}`}`,
    item.since && ago(item.since),
    item.spend.turns > 0 && cost(item.spend),
    item.rounds > 0 && `round ${item.rounds} of ${item.maxRounds}`,
  ];
  return (
    <article className="card" aria-label={item.title}>
      <h2>
        <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <span className="title">{item.title}</span>
          <Badge tone={tone}>{label}</Badge>
          <span className="facts">{facts.filter(Boolean).join(' · ')}</span>
        </button>
      </h2>
      <p className="message">
        <Line text={messageOf(item)} />
      </p>
      {isOpen && number !== null && <JobBody job={job} number={number} />}
    </article>
  );
}

function JobBody({ job, number }: { job: Job; number: number }): ReactNode {
  const { repo } = job;
  const [refusals, setRefusals] = useState(0);
  const loaded = useAnswer<JobDetail>(pathOf('job', { repo, number }), JSON.stringify([job.item, refusals]));
  const item = job.isOutsiders ? { ...job.item, approval: loaded.value?.approval ?? undefined } : job.item;
  const hasEvidence = item.pr !== null && item.state !== 'working';
  return (
    <>
      <div className="body">
        {item.approval && (
          <Part title="What you approve">
            <Output>{item.approval.text}</Output>
          </Part>
        )}
        {item.state === 'working' && <LiveOutput repo={repo} number={number} />}
        <Awaited loaded={loaded}>
          {(detail) => (
            <>
              {item.state === 'question' && !item.approval && detail.question && (
                <Markdown text={detail.question} />
              )}
              {item.state === 'ready' && <Evidence item={item} detail={detail} />}
              {item.state !== 'ready' && hasEvidence && (
                <Folded title="The pull request so far">
                  <Evidence item={item} detail={detail} />
                </Folded>
              )}
              <Folded title="Timeline">
                <Timeline detail={detail} />
              </Folded>
            </>
          )}
        </Awaited>
        {item.url && (
          <p>
            <Link href={item.url}>Open #{number} on the forge</Link>
          </p>
        )}
      </div>
      <Actions
        onRefused={() => setRefusals(refusals + 1)}
        job={{ ...job, item }}
        number={number}
        shownHead={loaded.error ? null : (loaded.value?.head ?? null)}
      />
    </>
  );
}

/** What is inside is neither fetched nor drawn until it is opened. */
export function Folded({ title, children }: { title: ReactNode; children: ReactNode }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details className="folded" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{title}</summary>
      {isOpen && <div className="inside">{children}</div>}
    </details>
  );
}

function LiveOutput({ repo, number }: { repo: string; number: number }): ReactNode {
  const loaded = useLiveAnswer<{ text: string | null }>(pathOf('output', { repo, number }), OUTPUT_EVERY_MS);
  const frame = useRef<HTMLDivElement>(null);
  const text = loaded.value?.text;
  // It follows the end, unless the operator is reading in it.
  useEffect(() => {
    const output = frame.current?.querySelector('pre:not(:hover, :focus)');
    if (text) output?.scrollTo({ top: output.scrollHeight });
  }, [text]);
  return (
    <div ref={frame} className="live">
      <Awaited loaded={loaded}>
        {() =>
          text === null ? (
            <p className="quiet">
              This turn runs on another machine or in an open agent, so its output is not here.
            </p>
          ) : (
            <Output>{text || 'The agent has said nothing yet.'}</Output>
          )
        }
      </Awaited>
    </div>
  );
}
