import type { Pull } from '../model/snapshot.ts';
import { readMarker } from '../rules/protocol/marker.ts';
import { mayCheckOut } from '../rules/protocol/trust.ts';
import type { Job } from './job.ts';

/** Those that an executor opened for another job. */
export function ourOtherPulls(pulls: readonly Pull[], { branch, config }: Job): Pull[] {
  return pulls.filter(
    (pull) =>
      pull.branch !== branch && mayCheckOut(pull, config) && readMarker(pull.body)?.marker?.kind === 'pull',
  );
}
