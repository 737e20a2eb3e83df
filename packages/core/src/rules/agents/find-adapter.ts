import { UsageError } from '../../model/errors.ts';
import { BUNDLED_AGENTS } from '../../model/products.ts';
import type { Adapter } from '../../ports/adapter.ts';

/** Never the bare name: we are on no registry, so it could fetch somebody else's package. */
export const INSTALL_LINE = 'npm install -g PATH/TO/tarballs/agent-loop-VERSION.tgz';

export function findAdapter(adapters: readonly Adapter[], name: string): Adapter {
  const wanted = name.trim().toLowerCase();
  const found = adapters.find((adapter) =>
    namesOf(adapter).includes(adapter.forName ? wanted.replace(/\s*:.*/s, '') : wanted),
  );
  if (found) return found.forName?.(name.trim()) ?? found;

  const [only] = adapters;
  if (
    only &&
    adapters.length === 1 &&
    BUNDLED_AGENTS.includes(only.name) &&
    BUNDLED_AGENTS.includes(wanted.replace(/:.*/s, ''))
  ) {
    throw new UsageError(
      `this install has the ${only.name} adapter alone; to use ${wanted}, switch to the package that has all four: npm uninstall -g @agent-loop/${only.name} && ${INSTALL_LINE}`,
    );
  }
  const known = adapters
    .flatMap((adapter) =>
      namesOf(adapter).with(0, adapter.forName ? `${adapter.name}:COMMAND` : adapter.name),
    )
    .join(', ');
  throw new UsageError(
    `unknown agent ${JSON.stringify(name)}: name one of ${known}, or run any program with --agent-command`,
  );
}

function namesOf(adapter: Adapter): string[] {
  return [adapter.name, ...(adapter.aliases ?? [])];
}
