import { OutsideCallError } from '../../model/errors.ts';
import type { Pull } from '../../model/snapshot.ts';
import type { Forge } from '../../ports/forge.ts';
import { includesName, isTrusted } from '../../rules/protocol/trust.ts';
import { type GateVerdict, statusText } from './verdict.ts';

export type StatusForge = Pick<Forge, 'openPulls' | 'checks' | 'apply'>;

export interface StatusSettings {
  gate: string;
  /** The name of the commit status. */
  context: string;
  logUrl?: string;
}

/** The heads of one pass, and their statuses on the forge. */
export interface Heads {
  /** Lists the pull requests that may run, and marks each head that has no status as queued. */
  look(): Promise<Pull[]>;
  isPending(commit: string): boolean;
  /** Without a verdict the head keeps its status, and this pass leaves it alone. */
  settle(commit: string, verdict?: GateVerdict): Promise<void>;
}

export function openHeads(forge: StatusForge, settings: StatusSettings, trustedAuthors: string[]): Heads {
  const { context, gate, logUrl } = settings;
  const pending = new Map<string, boolean>();

  async function queue(commit: string): Promise<boolean> {
    const checks = await forge.checks(commit);
    if (checks === null) {
      throw new OutsideCallError(`could not read the statuses of ${commit.slice(0, 7)}`, 'transient');
    }
    const ours = checks.filter(({ source, name }) => source === 'status' && includesName([context], name));
    const newest = ours.toSorted((left, right) => left.id - right.id).at(-1);
    if (newest) return newest.state === 'pending';
    const description = statusText(`queued: ${gate}`);
    await forge.apply({ type: 'set-status', commit, context, state: 'pending', description });
    return true;
  }

  return {
    async look() {
      const rules = { trustedAuthors, allowAuthorAssociations: [] };
      const pulls = (await forge.openPulls()).filter(
        ({ isFork, author }) => !isFork && isTrusted(author, rules),
      );
      for (const { head } of pulls) {
        if (!pending.has(head)) pending.set(head, await queue(head));
      }
      return pulls;
    },
    isPending: (commit) => pending.get(commit) === true,
    async settle(commit, verdict) {
      pending.set(commit, false);
      if (!verdict) return;
      const { state, description, logName } = verdict;
      const url = logUrl && logName ? `${logUrl.replace(/\/$/, '')}/${logName}` : undefined;
      await forge.apply({ type: 'set-status', commit, context, state, description, url });
    },
  };
}
