// Small pieces that every view uses.
import { createElement, Fragment, type ReactNode, useState } from 'react';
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

/** What is inside is neither fetched nor drawn until it is opened. */
export function Folded({ title, children }: { title: ReactNode; children: ReactNode }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details className="folded" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{title}</summary>
      {isOpen && <div className="inside">{children}</div>}
    </details>
  );
}

interface ChoiceProps<Option> {
  options: Option[];
  chosen: Option;
  nameOf(option: Option): string;
  onChoose(option: Option): void;
}

export function Choice<Option>({ options, chosen, nameOf, onChoose }: ChoiceProps<Option>): ReactNode {
  return (
    <div className="choice">
      {options.map((option) => (
        <button
          key={nameOf(option)}
          type="button"
          aria-pressed={option === chosen}
          onClick={() => onChoose(option)}
        >
          {nameOf(option)}
        </button>
      ))}
    </div>
  );
}

export function Empty({ title, isGood, children }: Parent & { title: string; isGood?: boolean }): ReactNode {
  return (
    <div className={isGood ? 'empty done' : 'empty'}>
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
