import {
  type Adapter,
  EXIT,
  type Installation,
  type InstallRequest,
  type Place,
  UsageError,
} from '@agent-loop/core/internal';
import { addEntries, readUserFile, removeEntries } from '@agent-loop/runtime';
import { type Changes, pathOf } from './changes.ts';

/** Writes an adapter's files and settings. `dropsRole` also takes out what only a role needs. */
export async function installAdapter(
  changes: Changes,
  adapter: Adapter,
  request: InstallRequest,
  dropsRole: boolean,
): Promise<Installation> {
  const locate = (place: Place): string => pathOf(place, changes.root, changes.context);
  const installation = adapter.installation(request);
  const former = dropsRole ? adapter.installation({ ...request, role: 'executor' }) : installation;

  for (const file of installation.files) await changes.write(locate(file), file.content);
  const current = installation.files.map(locate);
  for (const path of former.files.map(locate)) if (!current.includes(path)) await changes.remove(path);

  for (const { entries, ...place } of installation.settings) {
    const path = locate(place);
    const formerEntries = former.settings.find((other) => locate(other) === path)?.entries ?? {};
    const edited = await editedSettings(changes, path, (text) =>
      removeEntries(addEntries(text, entries), formerEntries, entries),
    );
    if (edited !== null) await changes.write(path, edited);
  }
  return installation;
}

async function editedSettings(
  changes: Changes,
  path: string,
  edit: (text: string) => string,
): Promise<string | null> {
  try {
    return edit((await readUserFile(path)) ?? '');
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    changes.warn(
      `left ${changes.shown(path)} alone, because ${error.message}. Correct it, and run setup again.`,
    );
    changes.context.exitCode = EXIT.usage;
    return null;
  }
}
