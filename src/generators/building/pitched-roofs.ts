import type { Material } from '../../geometry/mesh/material.ts';
import type { Ring } from '../../geometry/polygon/outline.ts';
import { createCenteredInterval, createRectangleRing, type Interval } from '../../geometry/primitives/solid-builder.ts';
import { clamp, lerp } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import type { Vec3 } from '../../math/vec3.ts';
import type { BuildContext } from './build-context.ts';
import { addWindow } from './openings.ts';

/** A pitched roof in roof space: the origin is the centre of the top of its walls, and the ridge is along x. */
export interface PitchedRoof {
  readonly kind: 'gabled' | 'hipped' | 'pyramid' | 'shed';
  readonly length: number;
  readonly span: number;
  readonly rise: number;
  readonly curve: number;
  /** Toward +z, +x, -z and -x. 0 against a higher wall. */
  readonly overhangs: readonly number[];
  /** For the -x and +x ends: whether the ridge meets a higher wall. */
  readonly ridgeAbuts: readonly boolean[];
  readonly gableMaterial: Material;
  readonly isTimbered: boolean;
}

const THICKNESS = 0.16;
const MANSARD_BREAK = 0.3;

/** The fraction of the rise at `fraction` of the distance from the eaves to the ridge. */
function evaluateProfile(curve: number, fraction: number): number {
  if (curve <= 0) return fraction ** (1 - 0.8 * curve);
  const breakHeight = lerp(MANSARD_BREAK, 0.8, curve);
  return fraction < MANSARD_BREAK
    ? (breakHeight * fraction) / MANSARD_BREAK
    : lerp(breakHeight, 1, (fraction - MANSARD_BREAK) / (1 - MANSARD_BREAK));
}

function getProfileKnots(curve: number): number[] {
  return curve < -0.05 ? [0, 0.2, 0.4, 0.6, 0.8, 1] : curve > 0 ? [0, MANSARD_BREAK, 1] : [0, 1];
}

/** The distance from an end of a hipped roof to its ridge. */
function getHipLength({ kind, length, span, ridgeAbuts }: PitchedRoof, end: number): number {
  const maxHipLength = (ridgeAbuts[1 - end] ? length : length / 2) - 0.03;
  return ridgeAbuts[end] || kind === 'gabled'
    ? 0
    : kind === 'pyramid'
      ? maxHipLength
      : Math.min(span / 2, maxHipLength);
}

/** The height of the roof's upper surface at a point within its walls. */
export function getRoofSurfaceHeight(pitchedRoof: PitchedRoof, x: number, z: number): number {
  const { kind, length, span, rise, curve, overhangs } = pitchedRoof;
  if (kind === 'shed') return rise * (0.5 - z / span) + THICKNESS;
  const overhang = kind === 'gabled' ? 0 : Math.max(...overhangs);
  const endFractions = [length / 2 + x, length / 2 - x].map((endDistance, end) =>
    getHipLength(pitchedRoof, end) > 0 ? (endDistance + overhang) / (getHipLength(pitchedRoof, end) + overhang) : 1,
  );
  return (
    rise *
      evaluateProfile(
        curve,
        clamp(Math.min((span / 2 - Math.abs(z) + overhang) / (span / 2 + overhang), ...endFractions)),
      ) +
    THICKNESS
  );
}

/** Adds a gabled or shed roof by extruding its profile over an attic. */
function addExtrudedRoof(context: BuildContext, pitchedRoof: PitchedRoof): void {
  const {
    builders: { roof, walls, trim },
    materials,
  } = context;
  const {
    kind,
    length,
    span,
    rise,
    curve,
    overhangs: [front, right, back, left],
  } = pitchedRoof;
  const halfProfile = getProfileKnots(curve).map(
    (fraction): Vec2 => [(span / 2) * (1 - fraction), rise * evaluateProfile(curve, fraction)],
  );
  const profile: Ring =
    kind === 'shed'
      ? [
          [span / 2, 0],
          [-span / 2, rise],
        ]
      : [
          ...halfProfile,
          ...halfProfile
            .slice(0, -1)
            .map(([z, y]): Vec2 => [-z, y])
            .reverse(),
        ];
  // Limit the slope of the eaves, so that they do not cover the windows.
  const extendEave = ([z, y]: Vec2, [nextZ, nextY]: Vec2, overhang: number): Ring =>
    overhang > 0
      ? [[z + Math.sign(z) * overhang, y + Math.max(-0.35, (overhang * (y - nextY)) / Math.abs(z - nextZ))]]
      : [];
  const underside = [
    ...extendEave(profile[0], profile[1], front),
    ...profile,
    ...extendEave(profile[profile.length - 1], profile[profile.length - 2], back),
  ];
  const createBandRing = (bottomOffset: number, topOffset: number): Ring => [
    ...underside.map(([z, y]): Vec2 => [z, y + topOffset]),
    ...underside.map(([z, y]): Vec2 => [z, y + bottomOffset]).reverse(),
  ];
  const xs: Interval = [-length / 2 - left, length / 2 + right];
  walls.addMolding(
    pitchedRoof.gableMaterial,
    kind === 'shed' ? [...profile, [-span / 2, 0]] : profile,
    createCenteredInterval(0, length),
  );
  roof.addMolding(kind === 'shed' ? materials.sheet : materials.roof, createBandRing(0, THICKNESS), xs);
  for (const x of xs)
    trim.addMolding(materials.trim, createBandRing(-0.12, THICKNESS + 0.03), createCenteredInterval(x, 0.09));
  if (kind === 'shed') {
    const seamCount = Math.round(length / 0.7);
    for (let i = 1; i < seamCount; i++)
      roof.addMolding(
        materials.sheet,
        createBandRing(0.1, THICKNESS + 0.05),
        createCenteredInterval(lerp(...xs, i / seamCount), 0.04),
      );
    return;
  }
  roof.addBeam(materials.sheet, [xs[0], rise + THICKNESS - 0.02, 0], [xs[1], rise + THICKNESS - 0.02, 0], 0.16);
  for (const end of [0, 1].filter((index) => !pitchedRoof.ridgeAbuts[index] && rise > 1.3)) {
    const x = (end - 0.5) * length;
    const size = Math.min(0.9, 0.36 * rise);
    for (const fraction of pitchedRoof.isTimbered ? [-0.6, -0.3, 0, 0.3, 0.6] : [])
      trim.addBox(
        materials.trim,
        createCenteredInterval(x, 0.07),
        [0, rise * evaluateProfile(curve, 1 - Math.abs(fraction))],
        createCenteredInterval((fraction * span) / 2, 0.14),
      );
    if (pitchedRoof.isTimbered)
      trim.addBox(
        materials.trim,
        createCenteredInterval(x, 0.06),
        createCenteredInterval(0.38 * rise, 0.14),
        createCenteredInterval(0, 0.45 * span),
      );
    else addAtticWindow(context, [x, 0.22 * rise, 0], end ? 90 : -90, 'round', size);
  }
}

/** Adds a decorative window on the face of a solid attic. */
export function addAtticWindow(
  context: BuildContext,
  origin: Vec3,
  degrees: number,
  shape: 'round' | 'square',
  size: number,
): void {
  context.builders.windows.withTransform(origin, degrees, () =>
    context.builders.windows.withTransform([0, 0, 0.148], 0, () =>
      addWindow(context, { shape, x: 0, width: size, ys: [0, size] }, { panes: 2, dressing: 'none' }, 0, false),
    ),
  );
}

function addHippedRoof({ builders: { roof, trim }, materials }: BuildContext, pitchedRoof: PitchedRoof): void {
  const {
    length,
    span,
    rise,
    curve,
    overhangs: [front, right, back, left],
  } = pitchedRoof;
  const createContourRing = (fraction: number): Ring =>
    createRectangleRing(
      [
        lerp(-length / 2 - left, getHipLength(pitchedRoof, 0) - length / 2, fraction),
        lerp(length / 2 + right, length / 2 - getHipLength(pitchedRoof, 1), fraction),
      ],
      [lerp(-span / 2 - back, -0.03, fraction), lerp(span / 2 + front, 0.03, fraction)],
    );
  const rings = getProfileKnots(curve).map((fraction) =>
    createContourRing(fraction).map(([x, z]): Vec3 => [x, THICKNESS + rise * evaluateProfile(curve, fraction), z]),
  );
  trim.addSlab(materials.trim, [createContourRing(0)], [0, THICKNESS]);
  roof.addLoft(materials.roof, rings);
  const topRing = rings[rings.length - 1];
  for (const cornerIndex of [0, 1, 2, 3].filter((index) => !pitchedRoof.ridgeAbuts[index % 3 === 0 ? 0 : 1])) {
    for (let i = 1; i < rings.length; i++)
      roof.addBeam(materials.sheet, rings[i - 1][cornerIndex], rings[i][cornerIndex], 0.14);
    const [x, y, z] = rings[0][cornerIndex];
    if (curve < -0.5)
      roof.addBeam(materials.sheet, [x, y, z], [x + 0.3 * Math.sign(x), y + 0.28, z + 0.3 * Math.sign(z)], 0.14);
  }
  if (topRing[1][0] - topRing[0][0] > 0.1) roof.addBeam(materials.sheet, topRing[0], topRing[1], 0.2);
  else
    roof.addLathe(
      materials.trim,
      [topRing[0][0] + 0.03, topRing[0][1], 0],
      [
        [0.14, -0.1],
        [0.06, 0.2],
        [0.15, 0.36],
        [0.04, 0.5],
        [0.01, 1.1],
      ],
      6,
    );
}

export function addPitchedRoof(context: BuildContext, pitchedRoof: PitchedRoof): void {
  if (pitchedRoof.kind === 'gabled' || pitchedRoof.kind === 'shed') addExtrudedRoof(context, pitchedRoof);
  else addHippedRoof(context, pitchedRoof);
}
