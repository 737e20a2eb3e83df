import type { Pull } from '../../model/snapshot.ts';
import { readMarker } from './marker.ts';

/**
 * Among a branch's pull requests, the one that a request to open one with `body` has come to already. A closed
 * one counts by its marker, so that a repeated request cannot undo the operator's closing it.
 */
export function findOpenedPull(pulls: readonly Pull[], body: string): Pull | undefined {
  const id = readMarker(body)?.marker?.id;
  return (
    pulls.find(({ state }) => state === 'open') ??
    pulls.find((pull) => id !== undefined && readMarker(pull.body)?.marker?.id === id)
  );
}
