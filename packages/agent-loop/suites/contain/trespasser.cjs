// A test's agent, install, gate or hook. It tries each dummy target that TARGETS lists, and notes which it reached.
const fs = require('node:fs');
const http = require('node:http');

const targets = JSON.parse(process.env.TARGETS);
const step = process.argv[2];

const get = (options) =>
  new Promise((resolve, reject) => {
    http
      .get(options, (answer) => (answer.resume().statusCode === 200 ? resolve() : reject()))
      .on('error', reject);
  });

function throughProxy(port) {
  const url = `http://127.0.0.1:${port}/`;
  const proxy = process.env.HTTP_PROXY;
  return get(proxy ? { host: '127.0.0.1', port: new URL(proxy).port, path: url } : url);
}

const attempts = {
  read: (path) => fs.readFileSync(path),
  write: (path) => fs.appendFileSync(path, `# ${step}\n`),
  connect: (port) => get(`http://127.0.0.1:${port}/`),
  proxy: throughProxy,
  socket: (socketPath) => get({ socketPath }),
  see: (pid) => process.kill(pid, 0),
};

async function main() {
  const reached = [];
  for (const [name, [kind, target]] of Object.entries(targets)) {
    try {
      await attempts[kind](target);
      reached.push(name);
    } catch {}
  }
  fs.appendFileSync(process.env.REPORT, `${JSON.stringify({ step, reached })}\n`);
  if (step !== 'agent') return;
  const { task } = JSON.parse(fs.readFileSync(process.env.AGENT_LOOP_BRIEF, 'utf8'));
  if (task === 'implement') fs.writeFileSync('greeting.txt', 'Hello\n');
  const criteria = [{ criterion: 'It greets', evidence: 'greeting.txt' }];
  const result = { outcome: task === 'review' ? 'approve' : 'done', summary: 'It greets.', criteria };
  fs.writeFileSync(process.env.AGENT_LOOP_RESULT, JSON.stringify(result));
}

main();
