import { type Dialogue, jsonLines } from '@agent-loop/core';
import type { AnyMessage, Stream } from '@agentclientprotocol/sdk';
import { messageSchema, type ToolCall, updatesIn } from './messages.ts';

/** A banner or a warning on stdout is harmless. This many lines in a row are not the protocol. */
const MAX_STRAY_LINES = 200;

/** Hands the SDK the agent's well-formed messages, and remembers what the rest of the dialogue needs. */
export class Wire {
  /** The last line that was no message. */
  stray: string | null = null;
  /** Whether the agent has closed its output. */
  hasEnded = false;
  private readonly calls = new Map<string, ToolCall>();
  private readonly awaited = new Set<unknown>();

  constructor(private readonly dialogue: Dialogue) {}

  stream(): Stream {
    const messages = this.messages();
    return {
      readable: new ReadableStream({
        async pull(controller) {
          const next = await messages.next();
          if (next.done) controller.close();
          else controller.enqueue(next.value);
        },
      }),
      writable: new WritableStream({
        write: (message) => {
          if ('method' in message && 'id' in message) this.awaited.add(message.id);
          this.dialogue.send(JSON.stringify(message));
        },
      }),
    };
  }

  /** A call with all that was said of it before: a request for permission may hold its id alone. */
  take(call: ToolCall): ToolCall {
    const whole = this.complete(call);
    this.calls.delete(call.toolCallId);
    return whole;
  }

  private complete(call: ToolCall): ToolCall {
    const given = Object.entries(call).filter(([, value]) => value !== null && value !== undefined);
    const whole = {
      ...this.calls.get(call.toolCallId),
      ...Object.fromEntries(given),
      toolCallId: call.toolCallId,
    };
    this.calls.set(call.toolCallId, whole);
    return whole;
  }

  private async *messages(): AsyncGenerator<AnyMessage> {
    let strayInARow = 0;
    for await (const line of this.dialogue.lines) {
      if (line.trim() === '') continue;
      const [message] = jsonLines(line, messageSchema);
      if (!message || !('method' in message || this.awaited.delete(message.id))) {
        this.stray = line.slice(0, 200);
        if (++strayInARow > MAX_STRAY_LINES) throw new Error('it does not speak ACP');
        continue;
      }
      strayInARow = 0;
      for (const update of updatesIn(line)) {
        if (update.sessionUpdate === 'tool_call') this.calls.set(update.toolCallId, update);
        if (update.sessionUpdate === 'tool_call_update') this.complete(update);
      }
      // Notifications are read from the output afterwards.
      if (message.id !== undefined) yield message as AnyMessage;
    }
    this.hasEnded = true;
  }
}
