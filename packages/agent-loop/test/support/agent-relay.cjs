// The program behind `world.agent()`: it hands its turn to the test process and does as it is told.
const { readFileSync, writeFileSync } = require('node:fs');
const { connect } = require('node:net');
const { text } = require('node:stream/consumers');

async function relay(port, agent) {
  const prompt = await text(process.stdin);
  const brief = JSON.parse(readFileSync(process.env.AGENT_LOOP_BRIEF, 'utf8'));
  const socket = connect({ port, host: '127.0.0.1' });
  socket.end(
    JSON.stringify({ agent, brief, prompt, workdir: process.cwd(), env: process.env, pid: process.pid }),
  );
  const answer = JSON.parse(await text(socket));
  if (answer.result !== undefined) writeFileSync(process.env.AGENT_LOOP_RESULT, answer.result);
  process.stdout.write(answer.stdout);
  process.stderr.write(answer.stderr);
  process.exitCode = answer.exitCode;
}

relay(Number(process.argv[2]), Number(process.argv[3]));
