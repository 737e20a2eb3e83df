// Starts the bundle beside it. Compiling a bundle takes longer than a short command does, so the build leaves
// V8's compiled code there too. That serves only the Node that made it; any other compiles as usual.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';

const filename = `${__dirname}/main.cjs`;
const compiled = `${__dirname}/main-${process.version}-${process.platform}-${process.arch}.cache`;

const script = new Script(`(function (require, __filename) {${readFileSync(filename, 'utf8')}\n})`, {
  filename,
  cachedData: existsSync(compiled) ? readFileSync(compiled) : undefined,
});
script.runInThisContext()(require, filename);

/** For the build, which calls it after a run, so that the functions which ran are compiled too. */
export function saveCompiled(): void {
  writeFileSync(compiled, script.createCachedData());
}
