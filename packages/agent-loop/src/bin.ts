import { claudeCode } from '@agent-loop/claude-code';
import { createCli } from '@agent-loop/cli';
import { gemini } from '@agent-loop/gemini';
import { generic } from '@agent-loop/generic';
import { kiro } from '@agent-loop/kiro';

process.exitCode = await createCli({ adapters: [claudeCode, gemini, kiro, generic] }).run(
  process.argv.slice(2),
);
