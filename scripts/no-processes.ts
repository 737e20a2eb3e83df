// Holds the quick tests to their promise, also where a library would start the process.
import childProcess from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';

function refuse(): never {
  throw new Error(
    'a quick test started a process: add its library to STARTS_PROCESSES in scripts/quick-tests.ts',
  );
}

for (const name of ['exec', 'execFile', 'execFileSync', 'execSync', 'fork', 'spawn', 'spawnSync'])
  Object.assign(childProcess, { [name]: refuse });
syncBuiltinESMExports();
