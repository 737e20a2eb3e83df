import type { SyntaxNode, Tree } from '@lezer/common';

/** Puts `text` in place of the characters from `from` up to `to`. */
export interface Edit {
  from: number;
  to: number;
  text: string;
}

/** A function that is inside no other. */
export interface FoundFunction {
  /** With its class or receiver. */
  name: string;
  body: { from: number; to: number };
  /** Makes it return its zero value at once. The old body stays behind, so no import becomes unused. */
  zeroing: Edit[];
}

export function insertion(at: number, text: string): Edit {
  return { from: at, to: at, text };
}

export function textIn(source: string, node: Pick<SyntaxNode, 'from' | 'to'> | null | undefined): string {
  return node ? source.slice(node.from, node.to) : '';
}

/** `read` gives null for a node that is no function. */
export function outermost(tree: Tree, read: (node: SyntaxNode) => FoundFunction | null): FoundFunction[] {
  const found: FoundFunction[] = [];
  tree.iterate({
    enter({ node }) {
      const each = read(node);
      if (each) found.push(each);
      return each === null;
    },
  });
  return found;
}

/** The names that the node and those around it declare, outermost first. */
export function qualifiedName(node: SyntaxNode, nameOf: (node: SyntaxNode) => string): string {
  const names: string[] = [];
  for (let each: SyntaxNode | null = node; each; each = each.parent) names.unshift(nameOf(each));
  return names.filter(Boolean).join('.');
}
