export type { Bodies, BodiesOptions, Body } from './physics/bodies.ts';
export type { Closest, PlacedSolid, Touch } from './physics/closest.ts';
export type { ContactForce } from './physics/contacts.ts';
export { loadPhysics, type Physics } from './physics/load.ts';
export { type Motion, movedBy, type Placement } from './physics/placement.ts';
export type { Solid } from './physics/solid.ts';
