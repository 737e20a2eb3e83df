import { createCli } from '@agent-loop/cli';

process.exitCode = await createCli({ adapters: [] }).run(process.argv.slice(2));
