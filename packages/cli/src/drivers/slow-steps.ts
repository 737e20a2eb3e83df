import type { Forge, Reporter, Workspace } from '@agent-loop/core/internal';

const SLOW_MS = 2000;

type Words<Port> = {
  [Method in keyof Port]?: Port[Method] extends (...args: infer Args) => Promise<unknown>
    ? (...args: Args) => string
    : never;
};

/** A gate is announced before it starts, and the forge says itself when it waits for its quota. */
const WORKSPACE: Words<Workspace> = {
  prepare: ({ branches }) => `fetching and checking out ${branches[0]}`,
  install: ({ command }) => `running install: ${command}`,
  commit: () => "committing, with the project's hooks",
  push: ({ branch }) => `scanning for secrets and pushing to ${branch}`,
  diff: () => 'reading the change',
  remove: ({ name }) => `removing the worktree ${name}`,
};

const FORGE: Words<Forge> = {
  openIssues: () => 'listing the open issues',
  openPulls: () => 'listing the open pull requests',
  snapshot: (number) => `reading #${number}`,
  issue: (number) => `reading #${number}`,
  checkLog: ({ name }) => `downloading the log of ${name}`,
  apply: ({ type }) => `waiting for the forge to take a write (${type})`,
};

/** The same ports, which say what they are doing once a call has taken two seconds. */
export function tellOfSlowSteps<Ports extends { forge: Forge; workspace: Workspace; reporter: Reporter }>(
  ports: Ports,
): Ports {
  const { forge, workspace, reporter } = ports;
  return {
    ...ports,
    forge: telling(forge, FORGE, reporter),
    workspace: telling(workspace, WORKSPACE, reporter),
  };
}

function telling<Port extends object>(port: Port, words: Words<Port>, reporter: Reporter): Port {
  return new Proxy(port, {
    get(target, name) {
      const method: unknown = Reflect.get(target, name);
      if (typeof method !== 'function') return method;
      const describe =
        Object.hasOwn(words, name) && (Reflect.get(words, name) as (...args: unknown[]) => string);
      if (!describe) return method.bind(target);
      return (...args: unknown[]) => {
        const tell = (): void =>
          reporter.report({ level: 'info', event: 'slow-step', message: describe(...args) });
        const timer = setTimeout(tell, SLOW_MS).unref();
        return method.apply(target, args).finally(() => clearTimeout(timer));
      };
    },
  });
}
