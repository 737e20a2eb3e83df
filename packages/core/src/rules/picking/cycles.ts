/** One cycle, as a path, for each group of issues that wait for each other. Linear, and without recursion. */
export function findCycles(edges: ReadonlyMap<number, readonly number[]>): number[][] {
  const cycles: number[][] = [];
  const walkOf = new Map<number, number>();
  const stuck = stuckIn(edges);
  for (const start of stuck) {
    const path: number[] = [];
    let node: number | undefined = start;
    while (node !== undefined && !walkOf.has(node)) {
      walkOf.set(node, start);
      path.push(node);
      node = edges.get(node)?.find((target) => stuck.has(target));
    }
    if (node !== undefined && path.length > 0 && walkOf.get(node) === start) {
      cycles.push(path.slice(path.indexOf(node)));
    }
  }
  return cycles;
}

/** What is left after taking away, again and again, whatever waits for nothing. */
function stuckIn(edges: ReadonlyMap<number, readonly number[]>): Set<number> {
  const waitsFor = new Map<number, number>();
  const dependents = new Map<number, number[]>([...edges.keys()].map((node) => [node, []]));
  for (const [node, targets] of edges) {
    const known = targets.filter((target) => edges.has(target));
    waitsFor.set(node, known.length);
    for (const target of known) dependents.get(target)?.push(node);
  }
  const free = [...edges.keys()].filter((node) => waitsFor.get(node) === 0);
  for (const node of free) {
    waitsFor.delete(node);
    for (const dependent of dependents.get(node) ?? []) {
      const left = (waitsFor.get(dependent) ?? 0) - 1;
      waitsFor.set(dependent, left);
      if (left === 0) free.push(dependent);
    }
  }
  return new Set(waitsFor.keys());
}
