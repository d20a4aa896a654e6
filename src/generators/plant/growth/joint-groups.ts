import { type Buckets, bucketBy } from '../../../math/arrays.ts';
import type { Parts } from '../turtle/parts.ts';

/**
 * Sets of parts that share a joint. Each group is a connected subtree, and child groups attach only to its end part.
 */
export interface JointGroups extends Buckets {
  readonly count: number;
  /** Per part. */
  readonly groupIndices: Uint32Array;
  /** Per group: its parent group, and the part that its children attach to; or -1. */
  readonly parents: Int32Array;
  readonly endParts: Int32Array;
}

/** Flags the root part of each group, bottom-up, so that no group has more than `maxGroupSize` parts. */
function partitionTree(parts: Parts, children: Buckets, maxGroupSize: number): Uint8Array {
  const isGroupRoot = new Uint8Array(parts.count);
  const hasChildGroups = new Uint8Array(parts.count);
  const sizes = new Uint32Array(parts.count);
  for (let part = parts.count - 1; part >= -1; part--) {
    const first = children.starts[part + 1];
    const end = children.starts[part + 2];
    let leafSize = 1;
    let innerSize = 0;
    let innerCount = 0;
    for (let n = first; n < end; n++) {
      const child = children.items[n];
      if (hasChildGroups[child]) innerSize += sizes[child];
      else leafSize += sizes[child];
      innerCount += hasChildGroups[child];
    }
    const splitsLeaves = part < 0 || leafSize > maxGroupSize;
    const splitsInner = splitsLeaves || innerCount > 1 || leafSize + innerSize > maxGroupSize;
    for (let n = first; n < end; n++)
      isGroupRoot[children.items[n]] = Number(hasChildGroups[children.items[n]] ? splitsInner : splitsLeaves);
    if (part < 0) break;
    sizes[part] = (splitsLeaves ? 1 : leafSize) + (splitsInner ? 0 : innerSize);
    hasChildGroups[part] = Number(innerCount > 0 || (splitsLeaves && end > first));
  }
  return isGroupRoot;
}

/**
 * The finest partition into at most `budget` groups, if the tree has one. A small plant gets one group per part. Each
 * of `isolatedParts` always gets its own.
 */
export function groupParts(parts: Parts, budget: number, isolatedParts: ReadonlySet<number>): JointGroups {
  const children = bucketBy(
    Uint32Array.from({ length: parts.count }, (_, part) => parts.getParent(part) + 1),
    parts.count + 1,
  );
  let maxGroupSize = Math.max(1, Math.ceil(parts.count / budget));
  let isGroupRoot = partitionTree(parts, children, maxGroupSize);
  while (maxGroupSize < parts.count && isGroupRoot.reduce((sum, flag) => sum + flag, 0) > budget) {
    maxGroupSize = Math.ceil(1.25 * maxGroupSize);
    isGroupRoot = partitionTree(parts, children, maxGroupSize);
  }
  const groupIndices: Uint32Array = new Uint32Array(parts.count);
  const parents: number[] = [];
  const endParts: number[] = [];
  let lastRoot = -1;
  for (let part = 0; part < parts.count; part++) {
    const parent = parts.getParent(part);
    // Above twice the budget, unconnected parts at the root share a joint.
    if (
      !isolatedParts.has(part) &&
      (!isGroupRoot[part] || (parent < 0 && lastRoot >= 0 && parents.length > 2 * budget))
    ) {
      groupIndices[part] = parent < 0 ? lastRoot : groupIndices[parent];
      continue;
    }
    groupIndices[part] = parents.push(parent < 0 ? -1 : groupIndices[parent]) - 1;
    endParts.push(-1);
    if (isolatedParts.has(part) && !(isGroupRoot[part] && parent >= 0)) continue;
    if (parent >= 0) endParts[groupIndices[parent]] = parent;
    else lastRoot = groupIndices[part];
  }
  return {
    ...bucketBy(groupIndices, parents.length),
    count: parents.length,
    groupIndices,
    parents: Int32Array.from(parents),
    endParts: Int32Array.from(endParts),
  };
}
