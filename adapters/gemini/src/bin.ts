import { createCli } from '@agent-loop/cli';
import { gemini } from './index.ts';

process.exitCode = await createCli({ adapters: [gemini] }).run(process.argv.slice(2));
