import type { TurnRequest } from '@agent-loop/core';
import type { ClientContext } from '@agentclientprotocol/sdk';
import * as z from 'zod';

const PROTOCOL_VERSION = 1;

const greetingSchema = z.object({
  protocolVersion: z.literal(PROTOCOL_VERSION),
  agentCapabilities: z
    .object({ sessionCapabilities: z.object({ additionalDirectories: z.object({}) }) })
    .nullable()
    .catch(null),
});
const choiceSchema = z.object({ value: z.string(), name: z.string() });
const optionSchema = z.object({
  id: z.string(),
  category: z.string().nullish(),
  options: z.array(z.union([choiceSchema, z.object({ options: z.array(choiceSchema) })])).catch([]),
});
const sessionSchema = z.object({ sessionId: z.string(), configOptions: z.array(optionSchema).catch([]) });

export class UnknownModelError extends Error {}

/** We offer no files and no terminal, so the agent uses its own tools. Resolves to the session's id. */
export async function openSession(agent: ClientContext, turn: TurnRequest): Promise<string> {
  const hello = { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {} };
  const greeting = greetingSchema.safeParse(await agent.request('initialize', hello)).data;
  if (!greeting) throw new Error(`it does not speak version ${PROTOCOL_VERSION} of ACP`);

  const folders = greeting.agentCapabilities && { additionalDirectories: [turn.turnFolder] };
  const opened = await agent.request('session/new', { cwd: turn.workdir, mcpServers: [], ...folders });
  const session = sessionSchema.safeParse(opened).data;
  if (!session) throw new Error('its answer to session/new has no sessionId');

  const { sessionId, configOptions } = session;
  for (const [category, wanted] of [
    ['model', turn.model],
    ['thought_level', turn.effort],
  ]) {
    const option = configOptions.find((each) => each.category === category);
    if (!option || !wanted) continue;
    const choices = option.options.flatMap((each) => ('options' in each ? each.options : each));
    const choice = choices.find(({ value, name }) =>
      [value, name].some((text) => text.toLowerCase() === wanted.toLowerCase()),
    );
    if (choice)
      await agent.request('session/set_config_option', {
        sessionId,
        configId: option.id,
        value: choice.value,
      });
    else if (category === 'model') {
      const offered = choices.slice(0, 8).map(({ value }) => value);
      throw new UnknownModelError(
        `it offers no model ${wanted}; sign in to its provider, or set \`models\` to one such as ${offered.join(', ')}`,
      );
    }
  }
  return sessionId;
}
