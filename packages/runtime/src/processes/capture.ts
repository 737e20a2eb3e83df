import { Buffer } from 'node:buffer';

/** Keeps the end of a stream, which is where a failure explains itself. */
export class Capture {
  private readonly chunks: Buffer[] = [];
  private size = 0;
  isCut = false;

  constructor(private readonly maxBytes: number) {}

  add(text: string): void {
    const chunk = Buffer.from(text);
    this.chunks.push(chunk);
    this.size += chunk.length;
    this.isCut ||= this.size > this.maxBytes;
    while (this.chunks[0] && this.size - this.chunks[0].length >= this.maxBytes) {
      this.size -= this.chunks[0].length;
      this.chunks.shift();
    }
  }

  text(): string {
    return Buffer.concat(this.chunks).subarray(-this.maxBytes).toString();
  }
}
