import type { StatusItem } from '@agent-loop/core/internal';
import type { ReactNode } from 'react';
import { Markdown } from './markdown.tsx';
import { Output, Part } from './parts.tsx';

type Approvable = NonNullable<StatusItem['approval']>;

const PART_HEADING = /^(?=### Part \d+\b)/m;
const HOW_TO_APPROVE = /^(?=(?:Nothing is created yet\. )?To approve, run [^\n]*\s*(?![\s\S]))/m;

/** An approval covers its whole text, so every word of that is shown, in its order. */
export function Approval({ approval }: { approval: Approvable }): ReactNode {
  return (
    <Part title="What you approve">
      <div className="approval">
        <Text {...approval} />
      </div>
    </Part>
  );
}

function Text({ kind, text }: Approvable): ReactNode {
  if (kind === 'proof') return <Output>{text}</Output>;
  if (kind !== 'plan' && kind !== 'split') return <Markdown text={text} isWhole />;
  const [proposal = '', howTo = ''] = text.split(HOW_TO_APPROVE);
  const [opening = '', ...parts] = kind === 'split' ? proposal.split(PART_HEADING) : [proposal];
  return (
    <>
      <Markdown text={opening} isWhole />
      {parts.length > 0 && (
        <ol className="parts">
          {parts.map((part) => (
            <li key={part}>
              <Markdown text={part} isWhole />
            </li>
          ))}
        </ol>
      )}
      <div className="quiet">
        <Markdown text={howTo} isWhole />
      </div>
    </>
  );
}
