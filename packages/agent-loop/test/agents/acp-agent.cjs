// A stand-in for an agent that speaks ACP. Its one argument is a JSON list of steps, which it plays at the prompt.
const { readFileSync, writeFileSync } = require('node:fs');
const { createInterface } = require('node:readline');

const steps = JSON.parse(process.argv[2]);
const sessionId = 'one';
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const update = (update) => send({ method: 'session/update', params: { sessionId, update } });
const say = (text) => update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
let onAnswer;

async function ask(toolCall) {
  update({ sessionUpdate: 'tool_call', toolCallId: 'call', title: 'A tool', ...toolCall });
  const options = ['allow_always', 'allow_once', 'reject_once'].map((kind) => ({
    kind,
    name: kind,
    optionId: kind,
  }));
  send({
    id: 'ask',
    method: 'session/request_permission',
    params: { sessionId, toolCall: { toolCallId: 'call' }, options },
  });
  const { outcome } = await new Promise((resolve) => {
    onAnswer = resolve;
  });
  say(`${outcome.optionId}\n`);
}

async function play(id, prompt) {
  const { task } = JSON.parse(readFileSync(process.env.AGENT_LOOP_BRIEF, 'utf8'));
  if (!prompt.includes(process.env.AGENT_LOOP_RESULT)) process.exit(9);
  for (const step of steps.filter((each) => (each.task ?? task) === task)) {
    if (step.say) say(step.say);
    if (step.update) update(step.update);
    if (step.print) console.log(step.print);
    if (step.ask) await ask(step.ask);
    if (step.write) writeFileSync(step.write, 'written\n');
    if (step.result) writeFileSync(process.env.AGENT_LOOP_RESULT, JSON.stringify(step.result));
    if (step.exit) process.exit(step.exit);
    if (step.answer) return send({ id, ...step.answer });
    if (step.hang) return;
  }
  send({
    id,
    result: { stopReason: 'end_turn', usage: { inputTokens: 90, outputTokens: 10, totalTokens: 100 } },
  });
}

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params, result } = JSON.parse(line);
  const scripted = steps.find((step) => step.on === method && method);
  if (scripted) send({ id, ...scripted.reply });
  else if (method === 'initialize') send({ id, result: { protocolVersion: 1 } });
  else if (method === 'session/new') send({ id, result: { sessionId } });
  else if (method === 'session/prompt') play(id, params.prompt[0].text);
  else if (method === 'session/cancel') say('cancelled\n');
  else onAnswer(result);
});
