import { acp } from '@agent-loop/acp';
import { claudeCode } from '@agent-loop/claude-code';
import { createCli } from '@agent-loop/cli';
import { gemini } from '@agent-loop/gemini';
import { generic } from '@agent-loop/generic';
import { kiro } from '@agent-loop/kiro';

void createCli({ adapters: [claudeCode, gemini, kiro, generic, acp] })
  .run(process.argv.slice(2))
  .then((exitCode) => {
    process.exitCode = exitCode;
  });
