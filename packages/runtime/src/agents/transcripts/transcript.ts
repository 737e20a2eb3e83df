import { appendFile } from 'node:fs/promises';
import type { Activity, Clock } from '@agent-loop/core/internal';
import type { TranscriptEntry } from './format.ts';
import type { Masker } from './mask.ts';

/** Past this many bytes, only the last lines of the turn and of each gate are kept. */
const MAX_BYTES = 512 * 1024;
const TAIL_LENGTH = 16 * 1024;
const BYTES_OF_AN_ENTRY = 50;
const MAX_LINE_LENGTH = 64 * 1024;
/** A line with no end is shown after this long. */
const PAUSE_MS = 500;

type Line = Omit<TranscriptEntry, 'at'>;

/** Writes down one turn and the gates after it, masked and in order. Trouble with the file never ends a turn. */
export class Transcript {
  private unfinished: Activity | null = null;
  private timer: NodeJS.Timeout | undefined;
  private lastCall: string | null = null;
  private bytes = 0;
  private tail = '';
  private written = Promise.resolve();

  constructor(
    private readonly path: string,
    readonly masker: Masker,
    private readonly clock: Pick<Clock, 'now'>,
  ) {}

  add({ kind, text }: Activity): void {
    if (kind !== this.unfinished?.kind) this.finishLine();
    if (kind === 'command' || kind === 'edit') {
      // A tool may announce one call several times as it goes on.
      if (text !== this.lastCall) this.keep({ kind, text });
      this.lastCall = text;
      return;
    }
    if (kind === 'words') this.lastCall = null;
    const all = (this.unfinished?.text ?? '') + text;
    const end = all.lastIndexOf('\n');
    if (end >= 0) this.keep({ kind, text: all.slice(0, end) });
    this.unfinished = { kind, text: all.slice(end + 1) };
    clearTimeout(this.timer);
    if (this.unfinished.text.length > MAX_LINE_LENGTH) this.finishLine();
    else if (!this.masker.mayEndInSecret(all))
      this.timer = setTimeout(() => this.finishLine(), PAUSE_MS).unref();
  }

  startGate(command: string): void {
    this.write({ kind: 'gate', text: command });
  }

  /** Resolves when everything so far is in the file. */
  end(kind: 'turn-ended' | 'gate-ended' | 'closed', text: string): Promise<void> {
    this.finishLine();
    // Its first line has lost its start, and with it whatever would mark a secret.
    const tail = this.tail.length < TAIL_LENGTH ? this.tail : this.tail.replace(/.*\n/, '');
    if (tail) this.write({ kind: 'output', text: tail.trimEnd() });
    this.tail = '';
    this.write({ kind, text });
    return this.written;
  }

  private finishLine(): void {
    clearTimeout(this.timer);
    if (this.unfinished?.text) this.keep(this.unfinished);
    this.unfinished = null;
  }

  private keep(line: Line): void {
    const hadRoom = this.bytes <= MAX_BYTES;
    this.bytes += Buffer.byteLength(JSON.stringify(line.text)) + BYTES_OF_AN_ENTRY;
    if (this.bytes <= MAX_BYTES) this.write(line);
    else this.tail = `${this.tail}${line.text}\n`.slice(-TAIL_LENGTH);
    if (hadRoom && this.bytes > MAX_BYTES)
      this.write({
        kind: 'cut',
        text: `cut at ${MAX_BYTES / 1024} KB; from here on only the last lines are kept`,
      });
  }

  private write({ kind, text }: Line): void {
    const at = this.clock.now();
    this.written = this.written
      .then(async () =>
        appendFile(this.path, `${JSON.stringify({ at, kind, text: await this.masker.mask(text) })}\n`),
      )
      .catch(() => {});
  }
}
