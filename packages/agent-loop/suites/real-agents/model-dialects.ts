/** One tool call of the model. */
export type Move =
  { shell: string; inBackground?: boolean } | { read: string } | { write: string; content: string };

interface Dialect {
  route: RegExp;
  resultsIn(request: unknown): unknown[];
  /** The streamed events of a tool call, or of the closing words. */
  reply(move: Move | null, id: string, closingWords: string): object[];
}

function findAll(value: unknown, isWanted: (item: Record<string, unknown>) => boolean): unknown[] {
  if (typeof value !== 'object' || value === null) return [];
  if (isWanted(value as Record<string, unknown>)) return [value];
  return Object.values(value).flatMap((item) => findAll(item, isWanted));
}

/** Claude Code and Gemini CLI differ only in the names of these tools. */
function toolCall(move: Move, [shell, read, write]: string[]): [string, object] {
  if ('shell' in move) return [shell, { command: move.shell, run_in_background: move.inBackground }];
  return 'read' in move
    ? [read, { file_path: move.read }]
    : [write, { file_path: move.write, content: move.content }];
}

function asShell(move: Move): string {
  if ('shell' in move) return move.shell;
  return 'read' in move ? `cat '${move.read}'` : `cat > '${move.write}' <<'END'\n${move.content}\nEND`;
}

const anthropic: Dialect = {
  route: /^\/v1\/messages(\?|$)/,
  resultsIn: (request) => findAll(request, (item) => item.type === 'tool_result'),
  reply(move, id) {
    const usage = { input_tokens: 100, output_tokens: 10 };
    const message = {
      id: `msg_${id}`,
      type: 'message',
      role: 'assistant',
      model: 'claude-sonnet-4-5',
      content: [],
      usage,
    };
    let block: object = { type: 'text', text: '' };
    let delta: object = { type: 'text_delta', text: 'Finished.' };
    if (move) {
      const [name, input] = toolCall(move, ['Bash', 'Read', 'Write']);
      block = { type: 'tool_use', id, name, input: {} };
      delta = { type: 'input_json_delta', partial_json: JSON.stringify(input) };
    }
    return [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: move ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },
};

const google: Dialect = {
  route: /:streamGenerateContent/,
  resultsIn: (request) => findAll(request, (item) => 'functionResponse' in item),
  reply(move) {
    let part: object = { text: 'Finished.' };
    if (move) {
      const [name, args] = toolCall(move, ['run_shell_command', 'read_file', 'write_file']);
      part = { functionCall: { name, args } };
    }
    const usageMetadata = { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 };
    return [
      { candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }], usageMetadata },
    ];
  },
};

const openAi: Dialect = {
  route: /^\/v1\/responses$/,
  resultsIn: (request) => findAll(request, (item) => item.type === 'function_call_output'),
  reply(move, id, closingWords) {
    let item: object = {
      type: 'message',
      role: 'assistant',
      content: [{ type: 'output_text', text: closingWords }],
    };
    if (move) {
      const cmd = asShell(move);
      item = {
        type: 'function_call',
        call_id: id,
        name: 'exec_command',
        arguments: JSON.stringify({ cmd, yield_time_ms: 30_000 }),
      };
    }
    const usage = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id, usage } },
    ];
  },
};

/** What servers of local models speak, with OpenCode's tools. */
const chatCompletions: Dialect = {
  route: /^\/v1\/chat\/completions$/,
  resultsIn: (request) => findAll(request, (item) => item.role === 'tool'),
  reply(move, id) {
    let delta: object = { role: 'assistant', content: 'Finished.' };
    if (move) {
      const [name, input] = toolCall(move, ['bash', 'read', 'write']);
      const args = JSON.stringify({ ...input, description: 'A step' }).replace('"file_path"', '"filePath"');
      delta = {
        role: 'assistant',
        tool_calls: [{ index: 0, id, type: 'function', function: { name, arguments: args } }],
      };
    }
    const usage = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 };
    return [
      { id, choices: [{ index: 0, delta }] },
      { id, choices: [{ index: 0, delta: {}, finish_reason: move ? 'tool_calls' : 'stop' }], usage },
    ];
  },
};

export const DIALECTS: Dialect[] = [anthropic, google, openAi, chatCompletions];
