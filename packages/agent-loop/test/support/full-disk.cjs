// A stand-in for a full disk, loaded into the command: while the file FULL_DISK exists, nothing fits under its home.
const fs = require('node:fs');

for (const [module, name] of [
  [fs, 'writeFileSync'],
  [fs, 'appendFileSync'],
  [fs.promises, 'writeFile'],
  [fs.promises, 'appendFile'],
]) {
  const write = module[name];
  module[name] = (path, ...rest) => {
    const isOurs =
      process.argv[1]?.endsWith('agent-loop.cjs') && String(path).startsWith(process.env.AGENT_LOOP_HOME);
    if (!isOurs || !fs.existsSync(process.env.FULL_DISK)) return write(path, ...rest);
    const error = Object.assign(new Error('ENOSPC: no space left on device, write'), {
      code: 'ENOSPC',
      syscall: 'write',
    });
    if (module === fs) throw error;
    return Promise.reject(error);
  };
}
