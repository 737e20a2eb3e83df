// Preloaded into the command: passes a kill point before each stored record is replaced or removed.
const { appendFileSync, existsSync, promises, readFileSync } = require('node:fs');

const { TRIPWIRE_LOG: log, TRIPWIRE_RECORD: fatal } = process.env;
const RECORD = /\/store\/([^/]+)\/.*\.json$/;

function pass(path) {
  const [, folder] = RECORD.exec(path) ?? [];
  if (!folder) return;
  appendFileSync(log, `before record ${folder}\n`);
  if (readFileSync(log, 'utf8').match(/^before record/gm).length === Number(fatal))
    process.kill(process.pid, 'SIGKILL');
}

const { rename, rm } = promises;
promises.rename = (from, to) => {
  pass(to);
  return rename(from, to);
};
promises.rm = (path, options) => {
  if (existsSync(path)) pass(path);
  return rm(path, options);
};
