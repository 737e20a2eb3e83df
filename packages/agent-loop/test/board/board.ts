import type { Machine } from '../support/world.ts';

/** Starts a command that serves the board, and gives the means to ask it. */
export async function startBoard(machine: Machine, args = ['board'], options = {}) {
  const command = machine.spawnCli([...args, '--no-open'], options);
  await command.waitFor(/\?token=\w+\n/);
  const url = new URL(/http:\S+\?token=\w+/.exec(command.stdout)[0]);
  const token = url.searchParams.get('token');

  async function call(path: string, body?: object) {
    const response = await fetch(new URL(path, url), {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify(body),
    });
    return { status: response.status, ...(await response.json()) };
  }
  const act = (action: string, number: number, more = {}) =>
    call('/api/actions', { repo: 'operator/widgets', number, action, ...more });
  return { command, url, token, call, act };
}
