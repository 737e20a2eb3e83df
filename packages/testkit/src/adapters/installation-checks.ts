import assert from 'node:assert/strict';
import { type Adapter, GUARD_HOOK_COMMAND, type Installation, type Place, type Role } from '@agent-loop/core';
import { ROLES, SKILLS } from '@agent-loop/core/internal';

const PROJECT_COMMAND = 'projectgate';

export function installationChecks(adapter: Adapter): Record<string, () => void> {
  const install = (role: Role | null): Installation =>
    adapter.installation({ role, allowedCommands: [PROJECT_COMMAND] });
  const everyInstallation = (): Installation[] => [null, ...ROLES].map(install);
  return {
    'installs the same files each time, each in a place of its own'(): void {
      assert.equal(JSON.stringify(everyInstallation()), JSON.stringify(everyInstallation()));
      for (const { files, settings } of everyInstallation()) {
        const places = [...files, ...settings];
        assert.equal(new Set(places.map(nameOf)).size, places.length);
        for (const { path } of places) assert.doesNotMatch(path, /^[/~]|\\|(^|\/)\.\.(\/|$)/);
      }
    },
    "replaces no file that could be the user's"(): void {
      for (const { path } of everyInstallation().flatMap(({ files }) => files))
        assert.match(path, /agent-loop/);
    },
    'installs every skill, from the shared text'(): void {
      for (const { files } of everyInstallation()) {
        for (const { name, steps } of SKILLS) {
          const isThere = files.some(({ content }) => steps.every((step) => content.includes(step)));
          assert.ok(isThere, `the ${name} skill is missing`);
        }
      }
    },
    'installs the guard where it says that it is'(): void {
      for (const { guardHook, files, settings } of everyInstallation()) {
        if (!guardHook) continue;
        const isThere = (place: Place): boolean => nameOf(place) === nameOf(guardHook);
        const json = settings.find(isThere)?.entries ?? JSON.parse(files.find(isThere)?.content ?? 'null');
        assert.equal(guardHook.commandIn(json), GUARD_HOOK_COMMAND);
        for (const broken of [null, {}, [], 'text']) assert.equal(guardHook.commandIn(broken), null);
      }
    },
    'allows nothing without a role, and tells the user how to start'(): void {
      assert.ok(!JSON.stringify(install(null)).includes(PROJECT_COMMAND));
      for (const { notes } of everyInstallation()) assert.ok(notes.length > 0);
    },
  };
}

function nameOf(place: Place): string {
  return `${place.base}:${place.path}`;
}
