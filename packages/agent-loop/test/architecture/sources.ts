import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';

export const ROOT = fileURLToPath(new URL('../../../..', import.meta.url));

export interface Source {
  /** From the top of the repository. */
  path: string;
  text: string;
}

const SKIPPED = ['node_modules', 'dist', 'fixtures', '.turbo'];

export function sourcesUnder(folder: string): Source[] {
  return readdirSync(join(ROOT, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return SKIPPED.includes(entry.name) ? [] : sourcesUnder(path);
    return /\.[cm]?[jt]s$/.test(path) ? [{ path, text: readFileSync(join(ROOT, path), 'utf8') }] : [];
  });
}

export function isTest(path: string): boolean {
  return /\.test\.ts$|\/test\//.test(path);
}

export function nodesOf({ path, text }: Source): ts.Node[] {
  const nodes: ts.Node[] = [];
  function visit(node: ts.Node): void {
    nodes.push(node);
    ts.forEachChild(node, visit);
  }
  visit(ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true));
  return nodes;
}

export interface Import {
  /** `(computed)` when it is not written out. */
  specifier: string;
  /** Loads nothing when the file itself is loaded. */
  isLazy: boolean;
}

export function importsOf(source: Source): Import[] {
  const textOf = (node?: ts.Node): string =>
    node && ts.isStringLiteralLike(node) ? node.text : '(computed)';
  return nodesOf(source).flatMap((node): Import[] => {
    if (ts.isImportDeclaration(node)) {
      const isLazy = node.importClause?.phaseModifier === ts.SyntaxKind.TypeKeyword;
      return [{ specifier: textOf(node.moduleSpecifier), isLazy }];
    }
    if (ts.isExportDeclaration(node) && node.moduleSpecifier) {
      return [{ specifier: textOf(node.moduleSpecifier), isLazy: node.isTypeOnly }];
    }
    if (ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument)) {
      return [{ specifier: textOf(node.argument.literal), isLazy: true }];
    }
    if (ts.isCallExpression(node) && ['import', 'require'].includes(node.expression.getText())) {
      return [{ specifier: textOf(node.arguments[0]), isLazy: true }];
    }
    return [];
  });
}

/** `@scope/name/part` is in the package `@scope/name`. */
export function packageOf(specifier: string): string {
  return specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
}
