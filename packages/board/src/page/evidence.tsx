// What the operator reads before a decision.
import type { JobDetail, Proof, ProofVerdict, StatusItem } from '@agent-loop/core/internal';
import type { ReactNode } from 'react';
import { Changes } from './changes.tsx';
import type { Tone } from './jobs.ts';
import { Markdown } from './markdown.tsx';
import { notesOf } from './messages.ts';
import { OrPlain } from './or-plain.tsx';
import { Badge, Folded, Line, Output, Part } from './parts.tsx';
import { dateAndTime, findingTitles, sentence } from './words.ts';

const VERDICT_TONES: Record<ProofVerdict, Tone> = {
  shown: 'good',
  kept: 'busy',
  refuted: 'bad',
  inconclusive: 'ask',
  unproven: 'calm',
};

export function Evidence({ item, detail }: { item: StatusItem; detail: JobDetail }): ReactNode {
  const { asked, description, proof, findings, diff } = detail;
  return (
    <>
      <div className="pair">
        {asked !== null && (
          <Part title="What was asked">
            <Markdown text={asked} />
          </Part>
        )}
        {description !== null && (
          <Part title="What was done">
            <Markdown text={description} />
          </Part>
        )}
      </div>
      {detail.head !== null && item.approval?.kind !== 'contribution' && (
        <Part title="Proof">
          {proof ? (
            <ProofTable proof={proof} />
          ) : (
            <p className="quiet">Code has run no check for the criteria of this head.</p>
          )}
          {item.baseTested && <p className="quiet">{sentence(item.baseTested)}</p>}
        </Part>
      )}
      <Lines title="Flagged changes" lines={item.flags} tone="bad" />
      <Lines title="Before you merge" lines={notesOf(item)} tone="ask" />
      {findings.length > 0 && (
        <Part title="Findings and their fixes">
          {findings.map(({ key, text, answer }) => (
            <div className="finding" key={key}>
              <Markdown text={findingTitles(text).join('\n\n')} />
              {answer === null ? (
                <p className="quiet">Not answered yet.</p>
              ) : (
                <div className="answer">
                  <Markdown text={answer} />
                </div>
              )}
              <Folded title="The finding in full">
                <Markdown text={text} />
              </Folded>
            </div>
          ))}
        </Part>
      )}
      {detail.head !== null && (
        <Part title={`Changes at ${detail.head.slice(0, 7)}`}>
          {diff === null ? (
            <p className="quiet">The diff is too large or could not be read. Read it on the forge.</p>
          ) : (
            <OrPlain text={diff}>
              <Changes diff={diff} unguarded={proof?.unguarded ?? []} />
            </OrPlain>
          )}
        </Part>
      )}
    </>
  );
}

function ProofTable({ proof }: { proof: Proof }): ReactNode {
  const { checks, changedExpectations, hunks } = proof;
  return (
    <>
      <table className="proof">
        <thead>
          <tr>
            <th>Criterion</th>
            <th>Without the change</th>
            <th>With it</th>
            <th>Verdict</th>
          </tr>
        </thead>
        <tbody>
          {checks.map(({ criterion, command, withoutChange, withChange, verdict, reason }) => (
            <tr key={`${criterion} ${command}`}>
              <td>
                {criterion}
                {command !== null && <code>{command}</code>}
                {verdict !== 'shown' && verdict !== 'kept' && (
                  <span className="quiet">{sentence(reason)}</span>
                )}
              </td>
              <td data-label="Without the change">{withoutChange}</td>
              <td data-label="With it">{withChange}</td>
              <td>
                <Badge tone={VERDICT_TONES[verdict]}>{verdict}</Badge>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {changedExpectations.map(({ path, output }) => (
        <div className="notice ask" key={path}>
          Behaviour changed: the old version of <code>{path}</code> now fails.
          <Output>{output}</Output>
        </div>
      ))}
      {hunks.untried > 0 && (
        <p className="quiet">
          {hunks.untried} of {hunks.total} changed hunks were not tried for a check that notices them.
        </p>
      )}
    </>
  );
}

function Lines({ title, lines = [], tone }: { title: string; lines?: string[]; tone: Tone }): ReactNode {
  if (lines.length === 0) return null;
  return (
    <Part title={title}>
      <ul className={`notice ${tone}`}>
        {[...new Set(lines)].map((line) => (
          <li key={line}>
            <Line text={line} />
          </li>
        ))}
      </ul>
    </Part>
  );
}

export function Timeline({ detail }: { detail: JobDetail }): ReactNode {
  if (detail.timeline.length === 0) return <p className="quiet">Nothing has happened yet.</p>;
  return (
    <ol className="timeline">
      {detail.timeline.map(({ key, at, who, text }) => (
        <li key={key}>
          <p>
            <strong>{who}</strong>{' '}
            <time className="quiet" dateTime={at}>
              {dateAndTime(at)}
            </time>
          </p>
          <Markdown text={text} />
        </li>
      ))}
    </ol>
  );
}
