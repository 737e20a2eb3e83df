// What an action came to. It outlives the card, which may have moved to another list by then.
import { createContext, type ReactNode, useCallback, useState } from 'react';
import { Line } from './parts.tsx';

const SHOWN_MS = 6000;

export interface Notice {
  text: string;
  isFailure: boolean;
}

export const Tell = createContext<(notice: Notice) => void>(() => {});

export function Notices({ children }: { children: ReactNode }): ReactNode {
  const [notice, setNotice] = useState<Notice | null>(null);
  const tell = useCallback((next: Notice) => {
    setNotice(next);
    if (!next.isFailure) setTimeout(() => setNotice((shown) => (shown === next ? null : shown)), SHOWN_MS);
  }, []);
  return (
    <Tell value={tell}>
      {children}
      <div className="toast" role="status">
        {notice && (
          <p className={notice.isFailure ? 'failure' : ''}>
            <span>
              <Line text={notice.text} />
            </span>
            <button type="button" onClick={() => setNotice(null)}>
              Dismiss
            </button>
          </p>
        )}
      </div>
    </Tell>
  );
}
