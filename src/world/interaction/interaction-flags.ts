import type { JsonRecord } from '../../scene/graph/json.ts';
import { ANIMATED } from '../../scene/runtime/layout.ts';
import type { WorldClip } from '../world-clip.ts';

/** What a click or a drag does: operate an object, show its facts, or move it. */
export type InteractionMode = 'use' | 'query' | 'move';

/** Bit flags of the interactions that a node supports, by its own role or an ancestor's. */
export const INTERACTION = {
  clickable: 1,
  hinged: 2,
  movable: 4,
  /** Drags on it are sent to the scene's listeners. */
  draggable: 8,
  queryable: 16,
  /** It is not solid, like smoke or a shadow, and has no role. Picking rays pass through it. */
  intangible: 32,
} as const;

export type DragType = 'move' | 'hinge' | 'pull';

/** A clip's interaction flags, with which a viewer decides synchronously whether a press starts an object drag. */
export interface InteractionFlags {
  readonly nodes: Uint8Array;
  /** The union of all nodes' flags. */
  readonly union: number;
  /** The modes that the user can select, or none if there is no choice. */
  readonly modes: readonly InteractionMode[];
  readonly hearsPointer: boolean;
}

export function hasQueryData(metadata: JsonRecord | undefined): boolean {
  return (metadata?.title ?? metadata?.facts ?? metadata?.link) !== undefined;
}

export function computeInteractionFlags({ layout, roles, hears, scene }: WorldClip): InteractionFlags {
  const { parents, metadata, varies } = layout;
  const nodes = new Uint8Array(parents.length);
  const listensToDrags = hears.has('drag');
  let union = 0;
  for (let node = 0; node < nodes.length && (listensToDrags || roles.size + metadata.size > 0); node++) {
    const role = roles.get(node);
    const nodeMetadata = metadata.get(node);
    let flags = parents[node] < 0 ? 0 : nodes[parents[node]];
    if (role?.handlers?.some(({ type }) => type === 'click')) flags |= INTERACTION.clickable;
    if (role?.hinge) flags |= INTERACTION.hinged;
    if (role?.rests) flags |= INTERACTION.movable;
    if (listensToDrags && varies[node] & ANIMATED.pose && !(flags & INTERACTION.movable))
      flags |= INTERACTION.draggable;
    if (hasQueryData(nodeMetadata)) flags |= INTERACTION.queryable;
    if (nodeMetadata?.solid === false) flags |= INTERACTION.intangible;
    if (nodeMetadata?.solid || role?.handlers || role?.rests || hasQueryData(nodeMetadata))
      flags &= ~INTERACTION.intangible;
    nodes[node] = flags;
    union |= flags;
  }
  const isQueryable = union & INTERACTION.queryable || scene.building?.roster;
  const modes: InteractionMode[] =
    union & INTERACTION.movable ? ['use', 'query', 'move'] : isQueryable ? ['use', 'query'] : [];
  return { nodes, union, modes, hearsPointer: hears.has('pointer') };
}

/** What a drag does in a mode. If undefined, it moves the camera. */
export function getDragType(mode: InteractionMode, flags: number): DragType | undefined {
  if (mode === 'query') return undefined;
  if (mode === 'move' && flags & INTERACTION.movable) return 'move';
  if (flags & INTERACTION.hinged) return 'hinge';
  return flags & INTERACTION.draggable ? 'pull' : undefined;
}
