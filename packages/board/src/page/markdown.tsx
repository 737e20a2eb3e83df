import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import rehypeSanitize from 'rehype-sanitize';
import remarkGfm from 'remark-gfm';
import { OrPlain } from './or-plain.tsx';
import { Link, Output, Wide } from './parts.tsx';

/** As much of a node of Markdown's syntax tree as is needed here. */
interface Node {
  type: string;
  value?: string;
  lang?: string | null;
  meta?: string | null;
  children?: Node[];
  position?: { start: { offset?: number }; end: { offset?: number } };
}

/** Rendered, each keeps some of its words from the reader: an address, a title or a label. */
const PARTLY_SHOWN = /^(?:link|image|definition|footnote)/;
const HOLDS_BLOCKS = ['root', 'blockquote', 'listItem'];
/** Parsing takes the square of either, so a text full of them would freeze the page for minutes. */
const DEEP_NESTING = /^(?:[ \t]*(?:>|(?:[-+*]|\d{1,9}[.)])[ \t])){16}/m;
const MAX_MARKS = 3000;

const heading = ({ children }: { children?: ReactNode }): ReactNode => <p className="heading">{children}</p>;

/** Other people's text loads no image, and cannot pass for one of the page's own headings or controls. */
const AS_TEXT: Components = {
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, heading])),
  a: ({ href, children }) => <Link href={href}>{children}</Link>,
  img: ({ src }) => <Link href={String(src)}>(image)</Link>,
  input: ({ checked }) => (checked ? '☑' : '☐'),
  pre: ({ children }) => <Output>{children}</Output>,
  table: ({ children }) => (
    <Wide>
      <table>{children}</table>
    </Wide>
  ),
};

function hidesWords({ type, lang, meta, children = [] }: Node): boolean {
  if (type === 'code') return Boolean(lang || meta);
  // Cells beyond the heading's are dropped.
  const width = (row?: Node): number => row?.children?.length ?? 0;
  if (type === 'table') return children.some((row) => width(row) > width(children[0]));
  return PARTLY_SHOWN.test(type);
}

/** Puts what was typed in place of each node that `isTyped` picks. */
function showAsTyped(parent: Node, text: string, isTyped: (node: Node) => boolean): void {
  parent.children = parent.children?.map((node) => {
    if (!isTyped(node)) {
      showAsTyped(node, text, isTyped);
      return node;
    }
    const value = node.position ? text.slice(node.position.start.offset, node.position.end.offset) : null;
    if (value === null) return node;
    return { type: HOLDS_BLOCKS.includes(parent.type) ? 'code' : 'text', value };
  });
}

/** HTML shows as it was typed. With `isWhole`, so does all else of which rendering would leave a word out. */
export const Markdown = memo(({ text, isWhole = false }: { text: string; isWhole?: boolean }) => {
  if (DEEP_NESTING.test(text) || text.split(/[[\]*_~]/).length > MAX_MARKS) return <Output>{text}</Output>;
  const isTyped = (node: Node): boolean => node.type === 'html' || (isWhole && hidesWords(node));
  const keepWords = () => (tree: Node) => showAsTyped(tree, text, isTyped);
  return (
    <div className="markdown">
      <OrPlain text={text}>
        <ReactMarkdown
          remarkPlugins={[remarkGfm, keepWords]}
          rehypePlugins={[rehypeSanitize]}
          components={AS_TEXT}
        >
          {text}
        </ReactMarkdown>
      </OrPlain>
    </div>
  );
});
