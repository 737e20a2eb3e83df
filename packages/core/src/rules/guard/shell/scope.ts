import type { SyntaxNode } from 'unbash';
import { readArguments, splitAt } from '../arguments.ts';
import { type Location, moveTo, UNKNOWN } from './invocation.ts';

/** The state of one shell process. A subshell works on a copy. */
export interface Scope {
  location: Location;
  /** For `popd`. */
  pushed: Location[];
  variables: Map<string, string>;
  functions: Map<string, SyntaxNode>;
  parameters: string[] | null;
  stdin: string;
}

export function copyOf(scope: Scope): Scope {
  const { pushed, variables, functions } = scope;
  return { ...scope, pushed: [...pushed], variables: new Map(variables), functions: new Map(functions) };
}

export function variableIn({ variables, location }: Scope, name: string): string | undefined {
  if (name === 'PWD') return location.isLost ? undefined : location.folder;
  return variables.get(name);
}

export function isAssignment(word: string): boolean {
  return /^[A-Za-z_]\w*=/.test(word);
}

export function assign(variables: Map<string, string>, word: string): void {
  const [name, value = ''] = splitAt(word, '=');
  variables.set(name, value);
}

/** Does to the scope what a builtin would. Any other program changes nothing. */
export function applyBuiltin(scope: Scope, program: string, args: string[]): void {
  switch (program) {
    case 'cd':
    case 'pushd': {
      const [path = scope.variables.get('HOME') ?? UNKNOWN] = readArguments(args, '').operands;
      if (program === 'pushd') scope.pushed.push(scope.location);
      const target = path === '-' ? (scope.variables.get('OLDPWD') ?? UNKNOWN) : path;
      scope.variables.set('OLDPWD', variableIn(scope, 'PWD') ?? UNKNOWN);
      scope.location = moveTo(scope.location, target);
      return;
    }
    case 'popd':
      scope.location = scope.pushed.pop() ?? moveTo(scope.location, UNKNOWN);
      return;
    case 'export':
    case 'declare':
    case 'local':
    case 'readonly':
    case 'typeset':
      for (const word of args.filter(isAssignment)) assign(scope.variables, word);
      return;
    case 'read':
    case 'unset':
      for (const name of args) scope.variables.delete(name);
      return;
    case 'set':
      if (args[0] === '--') scope.parameters = args.slice(1);
      return;
    case 'shift':
      scope.parameters = scope.parameters?.slice(Number(args[0] ?? 1)) ?? null;
  }
}
