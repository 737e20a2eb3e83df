// Compiling the shell parser takes longer than using it, so the build leaves V8's compiled code beside the
// guard. It serves only the Node that made it; any other compiles the guard as usual.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';

const filename = `${__dirname}/main.cjs`;
const compiled = `${__dirname}/main-${process.version}-${process.platform}-${process.arch}.cache`;

const script = new Script(`(function (require) {${readFileSync(filename, 'utf8')}\n})`, {
  filename,
  cachedData: existsSync(compiled) ? readFileSync(compiled) : undefined,
});
script.runInThisContext()(require);
// After the run, so that the functions which it called are compiled too.
if (process.argv[2] === '--save-compiled') writeFileSync(compiled, script.createCachedData());
