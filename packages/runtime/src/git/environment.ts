import type { Environment } from '../processes/run-process.ts';

export type GitSetting = readonly [key: string, value: string];

/** Set when we are started from a hook or an alias. They would aim git at the wrong repository. */
const REPOSITORY_VARIABLE =
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|NAMESPACE|PREFIX|SHALLOW_FILE|GRAFT_FILE)$/;
const SETTING_VARIABLE = /^GIT_CONFIG_(COUNT|KEY_\d+|VALUE_\d+)$/;

function without(env: Environment, names: RegExp): Record<string, string> {
  const kept: Record<string, string> = {};
  for (const [name, value] of Object.entries(env)) {
    if (value !== undefined && !names.test(name)) kept[name] = value;
  }
  return kept;
}

/** Git fails where it would ask, and takes the default where it would open an editor. */
export function withoutPrompts(env: Environment): Record<string, string> {
  return {
    ...without(env, REPOSITORY_VARIABLE),
    GIT_TERMINAL_PROMPT: '0',
    GIT_EDITOR: 'true',
    GIT_SEQUENCE_EDITOR: 'true',
    GIT_PAGER: 'cat',
    GCM_INTERACTIVE: 'never',
    SSH_ASKPASS_REQUIRE: 'never',
  };
}

/** The git config that an environment carries. */
export function settingsIn(env: Environment): GitSetting[] {
  const settings: GitSetting[] = [];
  for (let index = 0; index < Number(env.GIT_CONFIG_COUNT); index++) {
    const key = env[`GIT_CONFIG_KEY_${index}`];
    if (key === undefined) break;
    settings.push([key, env[`GIT_CONFIG_VALUE_${index}`] ?? '']);
  }
  return settings;
}

/** Replaces that config. It outranks every file, and shows in no process list. */
export function withGitSettings(env: Environment, settings: readonly GitSetting[]): Record<string, string> {
  const result = without(env, SETTING_VARIABLE);
  result.GIT_CONFIG_COUNT = String(settings.length);
  for (const [index, [key, value]] of settings.entries()) {
    result[`GIT_CONFIG_KEY_${index}`] = key;
    result[`GIT_CONFIG_VALUE_${index}`] = value;
  }
  return result;
}
