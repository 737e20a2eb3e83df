import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

/**
 * For `npm install -g git+…`, npm prepares a temporary clone with an inner install that inherits `-g`. That
 * links the global package to the clone, the package is unpacked through the link, and the clone is then
 * deleted. An empty folder in the link's place gives the package somewhere to stay.
 */
export function replaceTemporaryLink(clone, name) {
  const { npm_config_global: isGlobal, npm_config_global_prefix: prefix, _PACOTE_NO_PREPARE_ } = process.env;
  if (isGlobal !== 'true' || !prefix || !_PACOTE_NO_PREPARE_) return;
  const installed = join(prefix, 'lib', 'node_modules', name);
  if (!existsSync(installed) || !lstatSync(installed).isSymbolicLink()) return;
  if (realpathSync(installed) !== realpathSync(clone)) return;
  unlinkSync(installed);
  mkdirSync(installed);
}
