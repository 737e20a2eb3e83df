import type { JobDetail } from '@agent-loop/core/internal';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Actions } from './actions.tsx';
import { Approval } from './approval.tsx';
import { pathOf, useAnswer, useLiveAnswer } from './client.ts';
import { Evidence, Timeline } from './evidence.tsx';
import { badgeOf, type Job } from './jobs.ts';
import { Markdown } from './markdown.tsx';
import { messageOf } from './messages.ts';
import { Awaited, Badge, Folded, Line, Link, Output, Part } from './parts.tsx';
import { ago, cost } from './words.ts';

const OUTPUT_EVERY_MS = 1000;

/** It unfolds when it becomes due, and only the operator folds it. */
export function JobCard({ job, isDue }: { job: Job; isDue: boolean }): ReactNode {
  const { repo, number, item } = job;
  const [isOpen, setOpen] = useState(isDue);
  useEffect(() => setOpen((wasOpen) => wasOpen || isDue), [isDue]);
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
          <span className="facts">
            {facts.flatMap((fact) => (fact ? fact.replaceAll(' ', '\u00a0') : [])).join(' · ')}
          </span>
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
  const isToJudge = item.state === 'ready' || (item.pr !== null && item.approval !== undefined);
  const hasEvidence = item.pr !== null && item.state !== 'working';
  return (
    // The sticky actions stay inside this box, so they never cover the title of what they act on.
    <div>
      <div className="body">
        {item.approval && <Approval approval={item.approval} />}
        {item.state === 'parked' && (
          <Part title="What to do">
            <p>Mend the cause, or tell the agent what to do about it, and then resume the job.</p>
          </Part>
        )}
        {item.state === 'working' && <LiveOutput repo={repo} number={number} />}
        <Awaited loaded={loaded}>
          {(detail) => (
            <>
              {item.state === 'question' && !item.approval && detail.question && (
                <Markdown text={detail.question} />
              )}
              {item.state === 'stuck' && detail.lastAnswer && (
                <Part title="The executor’s last answer">
                  <Markdown text={detail.lastAnswer} />
                </Part>
              )}
              {isToJudge && <Evidence item={item} detail={detail} />}
              {!isToJudge && hasEvidence && (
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
        <p className="forge">
          <Link href={item.url}>Open #{number} on the forge</Link>
        </p>
      </div>
      <Actions
        onRefused={() => setRefusals(refusals + 1)}
        job={{ ...job, item }}
        number={number}
        shownHead={loaded.error ? null : (loaded.value?.head ?? null)}
      />
    </div>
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
