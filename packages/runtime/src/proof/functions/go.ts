import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/go';
import { type Edit, type FoundFunction, insertion, outermost, textIn } from './found-function.ts';

export function goFunctions(source: string): FoundFunction[] {
  return outermost(parser.parse(source), (node) => {
    const body = /^(Function|Method)Decl$/.test(node.name) ? node.getChild('Block') : null;
    if (!body) return null;
    const lists = node.getChildren('Parameters');
    const receiver =
      node.name === 'MethodDecl' ? textIn(source, lists.shift()?.getChild('Parameter')?.lastChild) : '';
    const name = `${receiver.replace('*', '')}.${textIn(source, node.getChild('DefName') ?? node.getChild('FieldName'))}`;
    const results = body.prevSibling?.from === lists[0]?.from ? null : body.prevSibling;
    const zeroing = [...namingResults(results), insertion(body.from + 1, ' if true { return };')];
    return { name, body: { from: body.from, to: body.to }, zeroing };
  });
}

/** Once its results have names, a bare `return` gives their zero values, whatever their types. */
function namingResults(results: SyntaxNode | null): Edit[] {
  if (results === null) return [];
  if (results.name !== 'Parameters') return [insertion(results.from, '(_ '), insertion(results.to, ')')];
  return results
    .getChildren('Parameter')
    .flatMap((each) => (each.getChild('DefName') ? [] : insertion(each.from, '_ ')));
}
