import type { FlatScene } from './flatten.ts';

/** Tests whether a seek must update a node. */
export type UpdateFilter = (node: number) => boolean;

/** Per node, whether it is always updated: it is or contains a light, a camera, or a node of another cell. */
function findRequiredNodes({ tree: { parents, cells }, nodes }: FlatScene): Uint8Array {
  const isRequired = new Uint8Array(nodes.length);
  for (let node = nodes.length - 1; node >= 0; node--) {
    const parent = parents[node];
    const { kind } = nodes[node];
    if (kind === 'light' || kind === 'camera') isRequired[node] = 1;
    if (parent >= 0 && (isRequired[node] || cells[node] !== cells[parent])) isRequired[parent] = 1;
  }
  return isRequired;
}

/** Converts the last two arguments of `Clip.seek` to a filter, which is valid until the next call. */
export function createUpdateFilter(
  flat: FlatScene,
): (cells: Iterable<string>, activeNodes?: Uint8Array) => UpdateFilter {
  const { cells, cellNames } = flat.tree;
  const cellIndices = new Map(cellNames.map((name, cell) => [name, cell]));
  const activeCells = new Uint8Array(cellNames.length + 1);
  let requiredNodes: Uint8Array | undefined;
  return (names, activeNodes) => {
    requiredNodes ??= findRequiredNodes(flat);
    const isRequired = requiredNodes;
    activeCells.fill(0, 1)[0] = 1;
    for (const name of names) activeCells[(cellIndices.get(name) ?? -1) + 1] = 1;
    return (node) => isRequired[node] === 1 || (activeCells[cells[node] + 1] === 1 && activeNodes?.[node] !== 0);
  };
}
