import { createCli } from '@agent-loop/cli';
import { generic } from './index.ts';

process.exitCode = await createCli({ adapters: [generic] }).run(process.argv.slice(2));
