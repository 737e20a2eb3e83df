import { Component, type ReactNode } from 'react';
import { Output } from './parts.tsx';

/** Text that a library cannot draw is shown plain, so that nobody's words can blank the page. */
export class OrPlain extends Component<{ text: string; children: ReactNode }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): object {
    return { hasFailed: true };
  }

  override render(): ReactNode {
    return this.state.hasFailed ? <Output>{this.props.text}</Output> : this.props.children;
  }
}
