// No list shows an approval, so contributors' pull requests have to be looked into.
import type { Pull } from '../../model/snapshot.ts';
import type { Forge } from '../../ports/forge.ts';
import type { Config } from '../../rules/config/config.ts';
import { isTakenUp } from '../../rules/protocol/contribution.ts';
import { includesName, mayCheckOut } from '../../rules/protocol/trust.ts';

/** An approval makes its pull request the newest. */
const MAX_WATCHED = 30;
/** Times are whole seconds, so a comment this soon after the last change may leave the same stamp. */
const SETTLED_AFTER_MS = 2000;

type Findings = Map<number, { stamp: string | null; isTakenUp: boolean }>;

const findings = new WeakMap<Forge, Findings>();

/** Those of the open pull requests that are contributions which a loop follows. `named` are always looked into. */
export async function readTakenUp(
  forge: Forge,
  pulls: readonly Pull[],
  config: Config,
  named: readonly number[],
): Promise<Pull[]> {
  if (!config.contain) return [];
  const known: Findings = findings.get(forge) ?? new Map();
  findings.set(forge, known);
  const all = pulls
    .filter((pull) => !mayCheckOut(pull, config))
    .sort((left, right) => right.updatedAt - left.updatedAt);
  const watched = all.filter(
    ({ number, labels }, index) =>
      index < MAX_WATCHED || named.includes(number) || includesName(labels, config.needsOperatorLabel),
  );
  const stampOf = ({ updatedAt }: Pull): string =>
    JSON.stringify([updatedAt, config.trustedAuthors, config.allowAuthorAssociations]);
  for (const pull of watched) {
    const last = known.get(pull.number);
    if (last?.isTakenUp || last?.stamp === stampOf(pull)) continue;
    const isSettled = forge.now() - pull.updatedAt > SETTLED_AFTER_MS;
    const snapshot = await forge.snapshot(pull.number, 'threads');
    if (snapshot === null) continue;
    const stamp = isSettled ? stampOf(snapshot.pull) : null;
    known.set(pull.number, { stamp, isTakenUp: isTakenUp(snapshot, config) });
  }
  return all.filter(({ number }) => known.get(number)?.isTakenUp);
}
