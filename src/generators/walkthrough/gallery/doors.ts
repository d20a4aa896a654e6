import { createRectangleRing, type Interval, SolidBuilder } from '../../../geometry/primitives/solid-builder.ts';
import type { SceneNode } from '../../../scene/graph/node-types.ts';
import { shape } from '../../../scene/graph/nodes.ts';
import type { Portal } from '../../../world/building.ts';
import { hinge } from '../../../world/interaction/hinge.ts';
import { thing } from '../../../world/interaction/thing.ts';
import { BRASS, OAK, TEAL, WHITE } from './materials.ts';
import { getOpeningBounds, HALF_WALL_THICKNESS, type Opening } from './plan.ts';

/** The nodes and portals of wall openings and their doors. */
export interface Doorways {
  readonly nodes: readonly SceneNode[];
  readonly portals: readonly Portal[];
}

/**
 * The distance by which a frame extends into its opening. A closed door overlaps it, which leaves no gap to see
 * through.
 */
const FRAME_OVERLAP = 0.04;

export function createPortal(opening: Opening, open?: Portal['open']): Portal {
  return { from: opening.from, to: opening.to, ...getOpeningBounds(opening), open };
}

export function createDoorFrame({ name, position, yawDegrees, width, height }: Opening): SceneNode {
  const builder = new SolidBuilder();
  const innerHalfWidth = width / 2 - FRAME_OVERLAP;
  const outerHalfWidth = width / 2 + 0.08;
  const depth: Interval = [-HALF_WALL_THICKNESS - 0.03, HALF_WALL_THICKNESS + 0.03];
  for (const side of [-1, 1])
    builder.addBox(WHITE, [side * innerHalfWidth, side * outerHalfWidth], [0, height - FRAME_OVERLAP], depth);
  builder.addBox(OAK, [-innerHalfWidth, innerHalfWidth], [-0.02, 0.004], depth);
  builder.addBox(WHITE, [-outerHalfWidth, outerHalfWidth], [height - FRAME_OVERLAP, height + 0.08], depth);
  return shape(builder.toMesh(), { name: `${name} frame`, position, rotation: [0, yawDegrees, 0] });
}

/** Creates a panelled door that opens on a click or follows a drag. */
export function createDoor(opening: Opening): Doorways {
  const { name, position, yawDegrees, width, height } = opening;
  const builder = new SolidBuilder();
  const halfWidth = width / 2 - FRAME_OVERLAP + 0.005;
  const top = height - FRAME_OVERLAP + 0.005;
  const panels = [
    createRectangleRing([0.15 - halfWidth, halfWidth - 0.15], [0.22, 0.9]),
    createRectangleRing([0.15 - halfWidth, halfWidth - 0.15], [1.1, top - 0.16]),
  ];
  builder.addPlate(TEAL, [createRectangleRing([-halfWidth, halfWidth], [-0.002, top]), ...panels], [-0.028, 0.028]);
  for (const panel of panels) builder.addPlate({ ...TEAL, color: '#17636b' }, [panel], [-0.008, 0.008]);
  builder.addBox(BRASS, [halfWidth - 0.1, halfWidth - 0.075], [0.99, 1.015], [-0.07, 0.07]);
  for (const z of [-0.07, 0.07])
    builder.addBeam(BRASS, [halfWidth - 0.07, 1.002, z], [halfWidth - 0.22, 1.002, z], 0.024);
  const doorHinge = hinge({ pivot: [-halfWidth, 0, -0.028], min: 0, max: 92, seconds: 1 });
  const facts = { 'To use': 'Click it, or drag it part of the way', Shut: 'It stops walkers, sight, smoke and heat' };
  const leaf = thing(
    { name, title: 'Door', facts, position, rotation: [0, yawDegrees, 0], hinge: doorHinge },
    builder.toMesh(),
  );
  return { nodes: [createDoorFrame(opening), leaf], portals: [createPortal(opening, doorHinge.isOpen)] };
}
