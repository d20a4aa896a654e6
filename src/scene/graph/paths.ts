import type { Tree } from '../runtime/layout.ts';
import type { SceneNode } from './node-types.ts';

type NamedTree = Pick<Tree, 'parents' | 'names'>;

function escapeName(name = ''): string {
  return name.replace(/[%/#]/g, encodeURIComponent);
}

function formatSegment(name: string, siblingIndex: number, occurrence: number): string {
  return name === '' ? `#${siblingIndex}` : escapeName(name) + (occurrence > 1 ? `#${occurrence}` : '');
}

/**
 * A node's stable path, such as `desk/lamp`. An unnamed node is `#2`, by its 1-based index among its siblings, and the
 * second sibling with a name is `lamp#2`.
 */
export function pathOf({ parents, names }: Pick<Tree, 'parents' | 'names'>, node: number): string {
  const segments: string[] = [];
  for (let ancestor = node; ancestor >= 0; ancestor = parents[ancestor]) {
    let siblingIndex = 1;
    let occurrence = 1;
    for (let sibling = parents[ancestor] + 1; sibling < ancestor; sibling++) {
      if (parents[sibling] !== parents[ancestor]) continue;
      siblingIndex++;
      if (names[sibling] === names[ancestor]) occurrence++;
    }
    segments.unshift(formatSegment(names[ancestor], siblingIndex, occurrence));
  }
  return segments.join('/');
}

/** The name of the node or of its nearest named ancestor, or ''. */
export function getNearestName({ parents, names }: NamedTree, node: number): string {
  let ancestor = node;
  while (ancestor >= 0 && names[ancestor] === '') ancestor = parents[ancestor];
  return ancestor < 0 ? '' : names[ancestor];
}

/** The nodes along a path, from a child of `root` down, as far as they exist. */
export function getNodesOnPath(root: SceneNode, path: string): SceneNode[] {
  const nodes: SceneNode[] = [];
  for (const segment of path.split('/')) {
    const [name, ordinal = '1'] = segment.split('#');
    const { children } = nodes.at(-1) ?? root;
    const next = (name === '' ? children : children.filter((child) => escapeName(child.props.name) === name))[
      Number(ordinal) - 1
    ];
    if (!next || segment === '') break;
    nodes.push(next);
  }
  return nodes;
}

/** A node and its ancestors, innermost first. Empty for -1. */
export function getAncestry({ parents }: Pick<Tree, 'parents'>, node: number): number[] {
  const nodes: number[] = [];
  for (let ancestor = node; ancestor >= 0; ancestor = parents[ancestor]) nodes.push(ancestor);
  return nodes;
}

/** Returns the node index at a path, or -1. */
export type NodeFinder = (path: string) => number;

export function createNodeFinder({ parents, names }: NamedTree): NodeFinder {
  const childrenByParent = new Map<number, Map<string, number>>();
  const indexChildren = (parent: number): Map<string, number> => {
    const children = new Map<string, number>();
    const counts = new Map<string, number>();
    for (let node = parent + 1; parents[node] >= parent; node++) {
      if (parents[node] !== parent) continue;
      const occurrence = (counts.get(names[node]) ?? 0) + 1;
      counts.set(names[node], occurrence);
      children.set(formatSegment(names[node], children.size + 1, occurrence), node);
    }
    return children;
  };
  return (path) => {
    let node = -1;
    for (const segment of path.split('/')) {
      node = childrenByParent.getOrInsertComputed(node, () => indexChildren(node)).get(segment) ?? -1;
      if (node < 0) break;
    }
    return node;
  };
}
