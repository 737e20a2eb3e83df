// Gitea drops a label that it does not know without a word, and lets two labels share a name.
import { RefusalError } from '@agent-loop/core/internal';
import { createOnce } from '@agent-loop/rest';
import { type Api, orAbsent, parseReply } from '../http/api.ts';
import { remove, sendRepeatable } from '../http/repeatable.ts';
import { type Label, labelsCalled, readLabels } from '../reads/issues.ts';
import { labelShape, listOf } from '../reads/shapes.ts';

const PLAIN = { color: 'ededed', description: '' };
const labelsShape = listOf(labelShape);

async function findLabel(api: Api, name: string): Promise<number | undefined> {
  return labelsCalled(name, await readLabels(api))[0]?.id;
}

/** Resolves to the label's id. */
export async function createLabel(api: Api, name: string, { color, description } = PLAIN): Promise<number> {
  const find = (): Promise<number | undefined> => findLabel(api, name);
  const existing = await find();
  if (existing !== undefined) return existing;
  const data = { name, description, color: color.replace(/^#?/, '#') };
  const create = async (): Promise<number> =>
    parseReply(await api.write('POST', 'labels', data), labelShape).id;
  const ours = await createOnce(api, create, find);
  // Of two runners that made it at once, the later one gives way.
  const first = (await find()) ?? ours;
  if (first !== ours) await remove(api, `labels/${ours}`);
  return first;
}

async function labelsOn(api: Api, number: number, name: string): Promise<Label[]> {
  return labelsCalled(name, (await orAbsent(api.get(`issues/${number}/labels`, labelsShape))) ?? []);
}

export async function addLabel(api: Api, number: number, name: string): Promise<void> {
  const path = `issues/${number}/labels`;
  async function attach(label: string | number): Promise<boolean> {
    const reply = await sendRepeatable(api, 'POST', path, { labels: [label] });
    return labelsCalled(name, parseReply(reply, labelsShape)).length > 0;
  }

  // By its name, an organisation's label is found too.
  if (await attach((await findLabel(api, name)) ?? name)) return;
  if (await attach(await createLabel(api, name))) return;
  throw new RefusalError(
    `Gitea did not put the label ${name} on #${number}`,
    'check that the label is not archived',
  );
}

export async function removeLabel(api: Api, number: number, name: string): Promise<void> {
  for (const { id } of await labelsOn(api, number, name)) {
    await remove(api, `issues/${number}/labels/${id}`);
  }
}
