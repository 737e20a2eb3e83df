import { createCli } from '@agent-loop/cli';
import { claudeCode } from './index.ts';

process.exitCode = await createCli({ adapters: [claudeCode] }).run(process.argv.slice(2));
