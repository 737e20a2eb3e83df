// Small pieces that every view uses.
import { createElement, Fragment, memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import rehypeSanitize from 'rehype-sanitize';
import remarkGfm from 'remark-gfm';
import type { Loaded } from './client.ts';
import type { Tone } from './jobs.ts';
import { sentence } from './words.ts';

interface Parent {
  children?: ReactNode;
}

export function Badge({ tone, children }: Parent & { tone: Tone }): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>;
}

export function Link({ href, children }: Parent & { href?: string | null }): ReactNode {
  if (!href || !/^https?:\/\//i.test(href)) return children;
  return (
    <a href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

/** One line of plain text, with its code spans set as code. */
export function Line({ text }: { text: string }): ReactNode {
  const parts = text
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 === 1 ? createElement('code', null, part) : part));
  return createElement(Fragment, null, ...parts);
}

export function Part({ title, children }: Parent & { title: string }): ReactNode {
  return (
    <div className="part">
      <h3>{title}</h3>
      {children}
    </div>
  );
}

/** What may be wider than the page can be scrolled by keyboard too. */
export function Wide({ children }: Parent): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling area needs the focus
    <div className="wide" tabIndex={0}>
      {children}
    </div>
  );
}

export function Output({ children }: Parent): ReactNode {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling area needs the focus
  return <pre tabIndex={0}>{children}</pre>;
}

export function Empty({ title, children }: Parent & { title: string }): ReactNode {
  return (
    <div className="empty">
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

export function Awaited<Value>({
  loaded,
  children,
}: {
  loaded: Loaded<Value>;
  children(value: Value): ReactNode;
}): ReactNode {
  if (loaded.error)
    return <p className="notice bad">{sentence(`this could not be read: ${loaded.error.message}`)}</p>;
  return loaded.value === null ? <p className="quiet loading">Reading…</p> : children(loaded.value);
}

const heading = ({ children }: Parent): ReactNode => <p className="heading">{children}</p>;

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

export const Markdown = memo(({ text }: { text: string }) => (
  <div className="markdown">
    <ReactMarkdown remarkPlugins={[remarkGfm]} rehypePlugins={[rehypeSanitize]} components={AS_TEXT}>
      {text}
    </ReactMarkdown>
  </div>
));
