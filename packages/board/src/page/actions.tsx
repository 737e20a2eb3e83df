import { type ReactNode, useContext, useRef, useState } from 'react';
import type { Action } from '../api.ts';
import { type RequestError, send } from './client.ts';
import type { Job } from './jobs.ts';
import { Tell } from './notices.tsx';
import { offeredReplies, sentence } from './words.ts';

interface ActionsProps {
  job: Job;
  number: number;
  /** The head whose evidence is on the screen; null until it is. */
  shownHead: string | null;
  onRefused(): void;
}

/** Without a refusal, the write may have reached the forge all the same. */
function failureText(number: number, { status, message }: RequestError): string {
  const isRefused = status !== null && status < 500;
  return isRefused
    ? sentence(`#${number} is unchanged: ${message}`)
    : `${sentence(message)} Look at #${number} before you try again.`;
}

export function Actions({ job, number, shownHead, onRefused }: ActionsProps): ReactNode {
  const { key, repo, item, isOutOfDate } = job;
  const tell = useContext(Tell);
  // What was typed outlives a reload, and the card's move to another list.
  const [draft, setDraft] = useState(() => sessionStorage.getItem(key) ?? '');
  const [isBusy, setBusy] = useState(false);
  const isSending = useRef(false);
  const isBlank = draft.trim() === '';

  function type(text: string): void {
    setDraft(text);
    sessionStorage.setItem(key, text);
  }

  async function act(action: Action['action'], text?: string): Promise<void> {
    if (isSending.current) return;
    isSending.current = true;
    setBusy(true);
    try {
      // The agent that a resume starts should have what was typed for it.
      if (action === 'resume' && !isBlank) {
        await send({ repo, number, action: 'comment', text: draft });
        type('');
      }
      const done = await send({ repo, number, action, text, head: shownHead, seen: item.approval?.seen });
      if (text === draft) type('');
      tell({ text: sentence(done), isFailure: false });
    } catch (error) {
      onRefused();
      tell({ text: failureText(number, error as RequestError), isFailure: true });
    }
    isSending.current = false;
    setBusy(false);
  }

  function button(
    label: string,
    action: Action['action'],
    look: { text?: string; isMain?: boolean; isOff?: boolean } = {},
  ): ReactNode {
    return (
      <button
        key={label}
        type="button"
        className={look.isMain ? 'main' : ''}
        disabled={look.isOff}
        aria-busy={isBusy}
        // By the second click of a double one, another button may be under the pointer.
        onClick={({ detail: clicks }) => clicks < 2 && act(action, look.text)}
      >
        {label}
      </button>
    );
  }

  const isProposed = item.state === 'ready' || ['plan', 'split', 'proof'].includes(item.approval?.kind ?? '');
  const replies = item.approval ? [] : offeredReplies(item.replyWith ?? '');
  const isAsked = item.state === 'question' && !item.approval && !job.isOutsiders;
  const isUnseen = isOutOfDate || (item.pr !== null && shownHead === null);
  return (
    <div className="actions">
      {replies.length > 0 && (
        <div className="buttons">
          {replies.map((text) => button(text, 'comment', { text, isMain: true }))}
        </div>
      )}
      <textarea
        rows={1}
        aria-label={`Your comment on #${number}`}
        placeholder={isAsked ? 'Your answer…' : `Comment on #${number}…`}
        value={draft}
        onChange={(event) => type(event.target.value)}
        onKeyDown={(event) => {
          if (event.key === 'Enter' && (event.metaKey || event.ctrlKey) && !isBlank)
            void act('comment', draft);
        }}
      />
      <div className="buttons">
        {button(isProposed ? 'Ask for a change' : 'Reply', 'comment', { text: draft, isOff: isBlank })}
        {item.state === 'working' && button('Cancel the turn', 'cancel')}
        {item.state !== 'working' && item.state !== 'parked' && button('Park', 'park')}
        {item.state === 'parked' &&
          button(isBlank ? 'Resume' : 'Reply and resume', 'resume', { isMain: true })}
        {item.approval && button('Approve', 'approve', { isMain: true, isOff: isUnseen })}
        {item.state === 'ready' && button('Merge', 'merge', { isMain: true, isOff: isUnseen })}
      </div>
    </div>
  );
}
