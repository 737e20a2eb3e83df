import { createCli } from '@agent-loop/cli';
import { gemini } from './index.ts';

void createCli({ adapters: [gemini] })
  .run(process.argv.slice(2))
  .then((exitCode) => {
    process.exitCode = exitCode;
  });
