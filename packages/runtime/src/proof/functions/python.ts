import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/python';
import { type FoundFunction, insertion, outermost, qualifiedName, textIn } from './found-function.ts';

const BUILT_IN = /^(?:-> *)?(int|float|str|bool|bytes|list|dict|set|tuple)(?:\[.*\])?$/;

export function pythonFunctions(source: string): FoundFunction[] {
  const nameOf = (node: SyntaxNode): string =>
    /^(Function|Class)Definition$/.test(node.name) ? textIn(source, node.getChild('VariableName')) : '';
  return outermost(parser.parse(source), (node) => {
    const body = node.name === 'FunctionDefinition' ? node.getChild('Body') : null;
    const statements = body?.getChildren('Statement') ?? [];
    // A docstring must stay first: it may hold the test.
    const first = statements.find((each, index) => index > 0 || each.firstChild?.name !== 'String');
    if (!body || !first) return null;
    const type = BUILT_IN.exec(textIn(source, node.getChild('TypeDef')).trim())?.[1];
    const before = source.slice(source.lastIndexOf('\n', first.from - 1) + 1, first.from);
    const leave = `return${type ? ` ${type}()` : ''}${before.trim() === '' ? `\n${before}` : '; '}`;
    const to = body.from + textIn(source, body).trimEnd().length;
    return {
      name: qualifiedName(node, nameOf),
      body: { from: body.from, to },
      zeroing: [insertion(first.from, leave)],
    };
  });
}
