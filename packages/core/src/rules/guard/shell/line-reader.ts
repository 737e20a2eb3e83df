import {
  type AndOr,
  type Assignment,
  type Command,
  type For,
  forEachChild,
  type ParsedScript,
  parse,
  type Redirection,
  type SyntaxNode,
} from 'unbash';
import { splitAt } from '../arguments.ts';
import { programName, resolvePath } from '../paths.ts';
import { type Invocation, moveTo, UNKNOWN } from './invocation.ts';
import { outputOf, writtenTo } from './outputs.ts';
import { applyBuiltin, assign, copyOf, isAssignment, type Scope, variableIn } from './scope.ts';
import { type Expander, expandText, expandWord } from './words.ts';
import { innerCommands } from './wrappers.ts';

const MAX_COMMANDS = 5000;
const MAX_NESTING = 20;

/** Follows a line as a shell would, without running it. Each walk returns what the node would print. */
export class LineReader {
  readonly invocations: Invocation[] = [];
  /** The first thing that could not be read. */
  problem: string | null = null;
  private written = new Map<string, string>();
  private blocks: number[] = [];
  private blockCount = 0;
  private steps = 0;
  private nesting = 0;
  private readonly uncalled = new Set<SyntaxNode>();

  read(line: string, scope: Scope): void {
    this.walkText(line, scope);
    // A function that the line does not call by name may still run, from a trap or a later line.
    for (const body of this.uncalled) this.walk(body, { ...copyOf(scope), parameters: null });
  }

  private walkText(text: string, scope: Scope): string {
    return this.nested(() => this.walkScript(parse(text), scope));
  }

  private nested(walk: () => string): string {
    if (this.nesting >= MAX_NESTING) this.problem ??= `it nests more than ${MAX_NESTING} deep`;
    if (this.problem !== null) return UNKNOWN;
    this.nesting++;
    const output = walk();
    this.nesting--;
    return output;
  }

  private walkScript(script: ParsedScript | undefined, scope: Scope): string {
    this.problem ??= script ? (script.errors?.[0]?.message ?? null) : 'a substitution does not parse';
    return script ? this.walkChildren(script, scope) : UNKNOWN;
  }

  private walkChildren(node: SyntaxNode, scope: Scope): string {
    let output = '';
    forEachChild(node, (child) => {
      output += this.walk(child, scope);
    });
    return output;
  }

  private walk(node: SyntaxNode, scope: Scope): string {
    if (this.steps > MAX_COMMANDS) this.problem ??= `it runs more than ${MAX_COMMANDS} commands`;
    if (this.problem !== null) return UNKNOWN;
    switch (node.type) {
      case 'Command':
        return this.walkCommand(node, scope);
      case 'Script':
        return this.walkScript(node, copyOf(scope));
      case 'Subshell':
        return this.walk(node.body, copyOf(scope));
      case 'Pipeline':
        return node.commands.reduce((stdin, command) => {
          return this.walk(command, node.commands.length === 1 ? scope : { ...copyOf(scope), stdin });
        }, scope.stdin);
      case 'AndOr':
        return this.walkAndOr(node, scope);
      case 'Redirected':
        return this.redirected(node.redirects, scope, () => this.walk(node.command, scope));
      case 'For':
        return this.walkFor(node, scope);
      case 'Function':
        scope.functions.set(node.name.value, node.body);
        this.uncalled.add(node.body);
        return '';
      case 'If':
      case 'Case':
      case 'While':
        forEachChild(node, (child) => this.perhaps(scope, () => this.walk(child, scope)));
        return UNKNOWN;
      default:
        return this.walkChildren(node, scope);
    }
  }

  /** Walks a block that may not run. What it assigns is unknown afterwards. */
  private perhaps(scope: Scope, walk: () => unknown): void {
    const outer = this.blocks;
    const before = new Map(scope.variables);
    this.blocks = [...outer, ++this.blockCount];
    walk();
    this.blocks = outer;
    for (const [name, value] of scope.variables) {
      if (before.get(name) !== value) scope.variables.delete(name);
    }
  }

  private walkAndOr({ commands, operators }: AndOr, scope: Scope): string {
    const outputs = commands.map((command, index) => {
      if (operators[index - 1] !== '||') return this.walk(command, scope);
      this.perhaps(scope, () => this.walk(command, scope));
      return UNKNOWN;
    });
    return outputs.join('');
  }

  private walkFor({ name, wordlist, body }: For, scope: Scope): string {
    const values = wordlist?.flatMap((word) => expandWord(word, this.expander(scope))) ?? scope.parameters;
    for (const value of values ?? [UNKNOWN]) {
      if (this.problem !== null) break;
      this.steps++;
      scope.variables.set(name.value, value);
      this.walk(body, scope);
    }
    return UNKNOWN;
  }

  private walkCommand(command: Command, scope: Scope): string {
    this.steps++;
    const shell = this.expander(scope);
    const assignments = command.prefix.flatMap((item) =>
      item.type === 'Assignment' ? [assignmentText(item, shell)] : [],
    );
    const words = [...(command.name ? [command.name] : []), ...command.args].flatMap((word) =>
      word.type === 'Word' ? expandWord(word, shell) : [assignmentText(word, shell)],
    );
    return this.redirected(command.redirects, scope, () => this.start([...assignments, ...words], scope));
  }

  private redirected(redirects: readonly Redirection[], scope: Scope, walk: () => string): string {
    const shell = this.expander(scope);
    const outerStdin = scope.stdin;
    let target: { path: string; appends: boolean } | null = null;
    for (const redirect of redirects) {
      const word = redirect.type === 'HereDoc' ? redirect.body : redirect.target;
      const text = word ? expandText(word, shell) : UNKNOWN;
      const path = resolvePath(scope.location.folder, text);
      if (redirect.type !== 'Redirect') scope.stdin = text;
      else if (redirect.operator === '<') scope.stdin = this.written.get(path) ?? UNKNOWN;
      else if (!redirect.descriptor) target = { path, appends: redirect.operator.endsWith('>>') };
    }
    const output = walk();
    scope.stdin = outerStdin;
    if (!target) return output;
    const kept = target.appends ? `${this.written.get(target.path) ?? ''}\n` : '';
    this.record(target.path, kept + output);
    return '';
  }

  /** On a copy, so that earlier commands still see the file as it was. */
  private record(path: string, text: string): void {
    this.written = new Map(this.written).set(path, text);
  }

  private start(words: string[], scope: Scope): string {
    const first = words.findIndex((word) => !isAssignment(word));
    const variables = first < 0 ? scope.variables : new Map(scope.variables);
    for (const word of first < 0 ? words : words.slice(0, first)) assign(variables, word);
    if (first < 0) return '';

    const [path = '', ...args] = words.slice(first);
    const body = scope.functions.get(path);
    if (body) return this.callFunction(path, body, args, scope);

    const { location, stdin } = scope;
    const { written, blocks } = this;
    const invocation = { program: programName(path), args, location, variables, stdin, written, blocks };
    this.invocations.push(invocation);
    applyBuiltin(scope, invocation.program, args);
    if (invocation.program === 'tee') this.record(resolvePath(location.folder, args.at(-1) ?? ''), stdin);
    const outputs = this.startInner(path, invocation, scope);
    return outputs.length === 0 ? outputOf(invocation) : outputs.join('');
  }

  private callFunction(name: string, body: SyntaxNode, parameters: string[], scope: Scope): string {
    const outer = scope.parameters;
    this.uncalled.delete(body);
    // Hidden while it runs, so that a recursive function is walked once.
    scope.functions.delete(name);
    scope.parameters = parameters;
    const output = this.nested(() => this.walk(body, scope));
    scope.parameters = outer;
    scope.functions.set(name, body);
    return output;
  }

  private startInner(path: string, invocation: Invocation, scope: Scope): string[] {
    const sameShell = textForThisShell(path, invocation);
    if (sameShell !== undefined) return [this.walkText(sameShell, scope)];

    return innerCommands(invocation).map((inner) => {
      this.steps++;
      const child = { ...copyOf(scope), variables: new Map(invocation.variables) };
      if ('script' in inner) {
        return this.walkText(inner.script, {
          ...child,
          parameters: inner.parameters ?? null,
          stdin: UNKNOWN,
        });
      }
      if (inner.folder !== undefined) child.location = moveTo(child.location, inner.folder);
      const isBuiltin = invocation.program === 'builtin' || invocation.program === 'command';
      return this.nested(() => this.start(inner.words, isBuiltin ? scope : child));
    });
  }

  private expander(scope: Scope): Expander {
    return {
      variable: (name) => variableIn(scope, name),
      parameters: scope.parameters,
      outputOf: (script) => this.nested(() => this.walkScript(script, copyOf(scope))),
      visitInside: (node) => this.walkChildren(node, scope),
    };
  }
}

function assignmentText({ name, value, append, index }: Assignment, shell: Expander): string {
  if (index) shell.visitInside(index);
  const text =
    value.type === 'Word'
      ? expandText(value, shell)
      : ` ${value.elements.flatMap((word) => expandWord(word, shell)).join(' ')}`;
  return `${name}=${append || index ? (shell.variable(name) ?? UNKNOWN) : ''}${text}`;
}

/** Text that a builtin runs, now or later, or a script that the line has just written. */
function textForThisShell(path: string, invocation: Invocation): string | undefined {
  const { program, args } = invocation;
  if (program === 'eval') return args.join(' ');
  if (program === 'trap') return args.find((word) => !word.startsWith('-'));
  if (program === 'alias') return args.map((word) => splitAt(word, '=')[1] ?? '').join('\n');
  if (program === 'source' || program === '.') return writtenTo(args[0] ?? '', invocation);
  const script = path.includes('/') ? writtenTo(path, invocation) : undefined;
  return script !== undefined && /^(?!#!)|^#!.*sh\b/.test(script) ? script : undefined;
}
