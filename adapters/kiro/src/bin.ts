import { createCli } from '@agent-loop/cli';
import { kiro } from './index.ts';

process.exitCode = await createCli({ adapters: [kiro] }).run(process.argv.slice(2));
