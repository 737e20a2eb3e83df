/**
 * The first program inside a Linux sandbox, whose loopback is its own. It leads one port to our proxy and each
 * listed local port through it, and then runs the command. It is text because it must exist in every build.
 */
export const RELAY = `
const net = require('node:net');
const [socketPath, localPorts, command, ...args] = process.argv.slice(1);
const { AGENT_LOOP_HELD, ...env } = process.env;

function join(client, greeting) {
  const proxy = net.connect({ path: socketPath, allowHalfOpen: true });
  client.on('error', () => proxy.destroy());
  proxy.on('error', () => client.destroy());
  const pipe = () => client.pipe(proxy).pipe(client);
  if (!greeting) return pipe();
  proxy.write(greeting);
  proxy.once('data', (answer) => {
    if (!answer.includes('HTTP/1.1 200')) return proxy.destroy(new Error('refused'));
    client.write(answer.subarray(answer.indexOf('\\r\\n\\r\\n') + 4));
    pipe();
  });
}

const listen = (host, port, greeting) =>
  new Promise((resolve) => {
    const server = net.createServer({ allowHalfOpen: true }, (client) => join(client, greeting));
    server.on('error', () => resolve(0)).listen(port, host, () => resolve(server.address().port));
  });

async function main() {
  for (const port of JSON.parse(localPorts)) {
    const greeting = 'CONNECT localhost:' + port + ' HTTP/1.1\\r\\n\\r\\n';
    if (!(await listen('127.0.0.1', port, greeting))) console.error('agent-loop: cannot forward port ' + port);
    await listen('::1', port, greeting);
  }
  const proxy = 'http://127.0.0.1:' + (await listen('127.0.0.1', 0));
  Object.assign(env, JSON.parse(AGENT_LOOP_HELD.replaceAll('{proxy}', proxy)));
  // The command gets each signal itself, as a member of our group, and takes its own time to end.
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => {});
  require('node:child_process')
    .spawn(command, args, { stdio: 'inherit', env })
    .on('error', (error) => {
      console.error(command + ': ' + error.code);
      process.exit(127);
    })
    .on('exit', (code, signal) => process.exit(code ?? 128 + require('node:os').constants.signals[signal]));
}
main();
`;
