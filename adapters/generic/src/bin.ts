import { createCli } from '@agent-loop/cli';
import { generic } from './index.ts';

void createCli({ adapters: [generic] })
  .run(process.argv.slice(2))
  .then((exitCode) => {
    process.exitCode = exitCode;
  });
