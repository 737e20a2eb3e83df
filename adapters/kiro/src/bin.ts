import { createCli } from '@agent-loop/cli';
import { kiro } from './index.ts';

void createCli({ adapters: [kiro] })
  .run(process.argv.slice(2))
  .then((exitCode) => {
    process.exitCode = exitCode;
  });
