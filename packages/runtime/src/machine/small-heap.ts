import { setFlagsFromString } from 'node:v8';

/** For a process that mostly waits. V8 otherwise lets garbage grow to several times what is in use. */
export function keepHeapSmall(): void {
  setFlagsFromString('--optimize-for-size');
}
