import type { MergeMethod, Repository } from '../../ports/forge.ts';
import type { Config } from '../config/config.ts';

const PREFERRED_METHODS: MergeMethod[] = ['merge', 'squash', 'rebase'];

export function mergeMethodOf(config: Config, { mergeMethods }: Repository): MergeMethod {
  return config.mergeMethod ?? PREFERRED_METHODS.find((method) => mergeMethods.includes(method)) ?? 'merge';
}
