import type { Dialogue, TurnOutcome, TurnRequest } from '@agent-loop/core';
import type { ClientContext, RequestPermissionResponse } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { toolCallSchema } from './messages.ts';
import { refusalOf } from './permissions.ts';
import { openSession, UnknownModelError } from './session.ts';
import { Wire } from './wire.ts';

/** Some agents now and then never answer at their start, and would use up the whole turn. */
const START_SECONDS = 60;
const MAX_PROMPTS = 20;
const GO_ON = 'That was not allowed, and nobody is here to ask. Go on without it, and write the result file.';

const permissionSchema = z.object({
  toolCall: toolCallSchema,
  options: z.array(z.object({ optionId: z.string(), kind: z.string() })),
});
const endSchema = z.object({ stopReason: z.string() });

/** Takes an agent through one turn. How the turn ended is read from its output, unless it broke the protocol. */
export async function converse(turn: TurnRequest, dialogue: Dialogue): Promise<Partial<TurnOutcome>> {
  const { client, RequestError } = await import('@agentclientprotocol/sdk');
  const wire = new Wire(dialogue);
  const refusedCommands: string[] = [];

  function answer({ toolCall, options }: z.infer<typeof permissionSchema>): RequestPermissionResponse {
    const refusal = refusalOf(wire.take(toolCall), turn, dialogue);
    if (refusal !== null) refusedCommands.push(refusal);
    // "Always" may be saved in the user's settings, which only a contained agent cannot write.
    const allowing = turn.isContained ? ['allow_once', 'allow_always'] : ['allow_once'];
    const kinds = refusal === null ? allowing : ['reject_once'];
    const [option] = kinds.flatMap((wanted) => options.filter(({ kind }) => kind === wanted));
    return {
      outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' },
    };
  }

  async function takeTurn(agent: ClientContext): Promise<void> {
    const sessionId = await withinStartTime(openSession(agent, turn));
    dialogue.markStarted();
    dialogue.onStop(() => void agent.notify('session/cancel', { sessionId }).catch(() => {}));
    // Some agents end their turn at a refusal, to hear what a person wants instead.
    for (let count = 0; count < MAX_PROMPTS; count++) {
      const refusedBefore = refusedCommands.length;
      const text = count === 0 ? turn.prompt : GO_ON;
      const answer = await agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] });
      const end = endSchema.safeParse(answer).data;
      if (!end) throw new Error('its answer to the prompt has no stopReason');
      if (end.stopReason !== 'end_turn' || refusedCommands.length === refusedBefore || dialogue.hasResult())
        return;
    }
  }

  try {
    await client({ name: 'agent-loop' })
      .onRequest('session/request_permission', permissionSchema, ({ params }) => answer(params))
      .connectWith(wire.stream(), takeTurn);
    return { refusedCommands };
  } catch (error) {
    if (error instanceof UnknownModelError)
      return { refusedCommands, failure: { kind: 'login', fix: error.message } };
    if (error instanceof RequestError || wire.hasEnded) return { refusedCommands };
    const printed = wire.stray === null ? '' : `; it printed: ${wire.stray}`;
    return { refusedCommands, failure: { kind: 'error', detail: `${(error as Error).message}${printed}` } };
  }
}

async function withinStartTime<Value>(work: Promise<Value>): Promise<Value> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const deadline = new Promise<never>((_, reject) => {
    timer = setTimeout(
      () => reject(new Error(`it opened no ACP session within ${START_SECONDS} s`)),
      START_SECONDS * 1000,
    ).unref();
  });
  return Promise.race([work, deadline]).finally(() => clearTimeout(timer));
}
