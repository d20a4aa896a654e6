import type { TimeFunction } from '../../math/keyframes.ts';
import type { Vec3 } from '../../math/vec3.ts';
import type { NodeExtension } from '../../scene/graph/extension.ts';

/** The supports that a movable object can be constrained to: the floor, any horizontal surface, or a wall. */
export const SUPPORT_TYPES = ['floor', 'surface', 'wall'] as const;
/** What supports a movable object. */
export type SupportType = (typeof SUPPORT_TYPES)[number];

/** A hinge axis in the node's local space. Angles are in degrees, anticlockwise seen from the tip of the axis. */
export interface HingeAxis {
  readonly axis: Vec3;
  readonly pivot: Vec3;
  readonly min: number;
  readonly max: number;
  readonly angleAt: TimeFunction<number>;
}

declare module '../../scene/graph/extension.ts' {
  interface NodeExtension {
    /** What supports the node while the user moves it. */
    readonly rests?: SupportType;
    readonly hinge?: HingeAxis;
  }
}

/** How the user can interact with a node. `thing` sets it. */
export type Role = NodeExtension;

/** The extension fields of an object that the user can move over a type of support. */
export function createMovableRole(rests: SupportType | undefined): Role {
  return { rests, overridesPose: rests !== undefined };
}
