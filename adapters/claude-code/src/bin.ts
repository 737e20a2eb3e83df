import { createCli } from '@agent-loop/cli';
import { claudeCode } from './index.ts';

void createCli({ adapters: [claudeCode] })
  .run(process.argv.slice(2))
  .then((exitCode) => {
    process.exitCode = exitCode;
  });
