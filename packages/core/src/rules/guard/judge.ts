import { judgeLine } from './commands.ts';
import { type GuardFacts, SESSION_FILE } from './facts.ts';
import { quoted } from './git.ts';
import { isRecord, parseJson } from './json.ts';
import { resolvePath } from './paths.ts';
import { type Refusal, unreadable } from './refusals.ts';

const SHELL_TOOL = /^(bash|shell|run_shell_command|execute_bash|execute_cmd|exec_command|local_shell)$/i;
/** These have a `command` too, but it is not shell. */
const EDITING_TOOL = /^(apply_patch|fs_write|write)$/i;
/** How a superseded session learns that it is, or starts again. */
const SESSION_COMMAND = /^agent-loop (session|next)( [\w .:,="'/-]*)?$/;

/** Judges the JSON that Claude Code, Gemini CLI, Codex or Kiro gives a hook before a tool runs. */
export function judgeHookCall(json: string, facts: GuardFacts): Refusal {
  const parsed = parseJson(json);
  const call = isRecord(parsed) ? parsed : {};
  const input = isRecord(call.tool_input) ? call.tool_input : {};
  const cwd = resolvePath(facts.workingFolder, textOf(call.cwd));
  const folder = resolvePath(
    cwd,
    textOf(input.dir_path ?? input.directory ?? input.workdir ?? input.working_dir),
  );
  const clone = facts.roleCloneOf(cwd) ?? facts.roleCloneOf(folder);
  const tool = textOf(call.tool_name);
  const line = EDITING_TOOL.test(tool) ? null : lineOf(input.command ?? input.cmd);

  if (clone !== null && !SESSION_COMMAND.test(line?.trim() ?? '')) {
    const refusal = judgeSession(textOf(call.session_id), `${clone}/${SESSION_FILE}`, facts);
    if (refusal !== null) return refusal;
  }
  if (line !== null) return judgeLine(line, folder, clone !== null, facts);
  if (clone === null || (tool !== '' && !SHELL_TOOL.test(tool))) return null;
  return unreadable(
    "the hook's input",
    'It must be JSON with `tool_input.command`; run `agent-loop doctor`.',
  );
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

/** Codex may give the words of a command in place of a line. */
function lineOf(command: unknown): string | null {
  if (Array.isArray(command)) return command.map((word) => quoted(String(word))).join(' ');
  return typeof command === 'string' ? command : null;
}

function judgeSession(id: string, path: string, facts: GuardFacts): Refusal {
  const text = id === '' ? null : facts.readFile(path);
  if (text === null) return null;
  const session = parseJson(text);
  if (!isRecord(session) || !Array.isArray(session.superseded ?? [])) {
    return unreadable(SESSION_FILE, 'Ask the operator to delete that file, then start the role again.');
  }
  const owner = isRecord(session.owner) ? textOf(session.owner.id) : '';
  if (owner === id || !Array.isArray(session.superseded) || !session.superseded.includes(id)) return null;
  const successor = owner === '' ? 'a newer one' : `session ${owner}`;
  return `this session is superseded: ${successor} took over this clone. Stop now, and leave claims and labels as they are.`;
}
