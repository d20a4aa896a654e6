import { gait } from './generator.ts';

export type { LegShape } from '../../rig/leg-shape.ts';
export { type Bone, type Figure, Skeleton } from '../../rig/skeleton.ts';
export type { Creature } from './creature.ts';
export type { FootPose, LegRig } from './foot-planner.ts';
export { gait } from './generator.ts';
export { checkGround, type Violation } from './ground-check.ts';
export type { LegPose } from './legs.ts';
export { type Route, type RouteSample, routeThrough } from './route.ts';
export { angleCurves, resampled, SPLINE_NAMES, type Splines, withAngle, withValue } from './splines.ts';
export { type FootContact, Stride, type StrideOptions, type StridePose, type Support } from './stride.ts';
export { type Carriage, STYLES, type Style, type StyleName } from './styles.ts';
export { readSplines, writeSplines } from './w-file.ts';
export { type CrabOptions, crab, type WalkOptions, walk } from './walk.ts';

export type { BodyRig, Walker, WalkerPose } from './walker.ts';

export default gait;
