import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/javascript';
import {
  type Edit,
  type FoundFunction,
  insertion,
  outermost,
  qualifiedName,
  textIn,
} from './found-function.ts';

const WITH_BLOCK = ['FunctionDeclaration', 'FunctionExpression', 'MethodDeclaration', 'Property'];
const NAMED = [
  'FunctionDeclaration',
  'ClassDeclaration',
  'MethodDeclaration',
  'Property',
  'PropertyDeclaration',
];
const ZEROS: [type: RegExp, zero: string][] = [
  [/^number$/, '0'],
  [/^string$/, "''"],
  [/^boolean$/, 'false'],
  [/^(?:readonly )?\w+\[\]$|^Array<\w+>$/, '[]'],
];
/** A compiler cannot tell that this is true, so it reports no unreachable code. */
const ALWAYS = 'Number(1)';

export function javascriptFunctions(source: string, path: string): FoundFunction[] {
  const isTyped = /\.[cm]?tsx?$/.test(path);
  const dialect = isTyped ? `ts${path.endsWith('x') ? ' jsx' : ''}` : 'jsx';
  return outermost(parser.configure({ dialect }).parse(source), (node) => {
    const body = bodyOf(node);
    // What runs as the module loads is no function that a test could call, but it may hold some.
    if (!body || isCalledAtOnce(node)) return null;
    const name = qualifiedName(node, (each) => nameOf(source, each));
    const zero = isTyped ? `${zeroOf(source, node)} as never` : 'undefined';
    return { name, body: { from: body.from, to: body.to }, zeroing: zeroing(source, node, body, zero) };
  });
}

function bodyOf(node: SyntaxNode): SyntaxNode | null {
  if (node.name === 'ArrowFunction') return node.lastChild;
  return WITH_BLOCK.includes(node.name) ? node.getChild('Block') : null;
}

function isCalledAtOnce({ parent }: SyntaxNode): boolean {
  return (
    parent?.name === 'ParenthesizedExpression' &&
    /^(CallExpression|MemberExpression)$/.test(parent.parent?.name ?? '')
  );
}

function nameOf(source: string, node: SyntaxNode): string {
  if (node.prevSibling?.name === 'Equals' && node.parent?.name !== 'PropertyDeclaration') {
    const target = node.prevSibling.prevSibling;
    return textIn(source, target?.name === 'TypeAnnotation' ? target.prevSibling : target);
  }
  if (node.parent?.name === 'ArgList') return textIn(source, node.parent.getChild('String'));
  if (!NAMED.includes(node.name)) return '';
  const parts = ['set', 'VariableDefinition', 'PropertyDefinition', 'PrivatePropertyDefinition', 'String'];
  return parts.map((part) => textIn(source, node.getChild(part))).join('');
}

function zeroOf(source: string, node: SyntaxNode): string {
  const declared = textIn(source, node.getChild('TypeAnnotation')).slice(1).trim();
  const type = node.getChild('async') ? declared.replace(/^Promise<(.*)>$/, '$1') : declared;
  return ZEROS.find(([pattern]) => pattern.test(type))?.[1] ?? 'undefined';
}

function zeroing(source: string, node: SyntaxNode, body: SyntaxNode, zero: string): Edit[] {
  if (body.name !== 'Block')
    return [insertion(body.from, `${ALWAYS} ? (${zero}) : (`), insertion(body.to, ')')];
  const returnsNothing =
    node.getChild('set') || textIn(source, node.getChild('PropertyDefinition')) === 'constructor';
  // A constructor throws unless it has called `super`.
  const superCall = body
    .getChildren('ExpressionStatement')
    .find((each) => /^super\(/.test(textIn(source, each)));
  return [
    insertion(superCall?.to ?? body.from + 1, `;if (${ALWAYS}) return${returnsNothing ? '' : ` ${zero}`};`),
  ];
}
