import type { InstalledFile, Json, Place } from '../../ports/adapter.ts';

export function jsonFile(place: Place, value: Json): InstalledFile {
  return { ...place, content: `${JSON.stringify(value, null, 2)}\n` };
}
