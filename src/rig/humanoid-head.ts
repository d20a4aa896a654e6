import type { Material } from '../geometry/mesh/material.ts';
import type { Mesh } from '../geometry/mesh/mesh.ts';
import { placed } from '../geometry/mesh/transform.ts';
import { surface } from '../geometry/primitives/parametric-surface.ts';
import { quatFromEulerYxz } from '../math/quaternion.ts';
import { getUnitCirclePoint, lerp } from '../math/scalar.ts';
import type { Vec3 } from '../math/vec3.ts';
import * as vec3 from '../math/vec3.ts';
import { createEyeParts, type FigurePart, mirrorParts, WHITE } from './figure-parts.ts';
import { createCapsuleTube, createEllipsoid, deformMesh } from './primitives.ts';

export const SKIN: Material = { name: 'skin', color: '#eab08a', roughness: 0.6 };
const BLUSH: Material = { name: 'blush', color: '#e8917a', roughness: 0.6 };
const MOUTH: Material = { name: 'mouth', color: '#7a2a2e', roughness: 0.5 };
const HAIR: Material = { name: 'hair', color: '#4a2a1a', roughness: 0.55 };

/** A point on the skull, by azimuth from the nose and elevation, in degrees. The skull narrows toward the top. */
function getSkullPoint(azimuth: number, elevation: number, normalOffset = 0): Vec3 {
  const [azimuthCosine, azimuthSine] = getUnitCirclePoint(azimuth);
  const [elevationCosine, elevationSine] = getUnitCirclePoint(elevation);
  const widthScale = 1 - 0.05 * elevationSine;
  return [
    (0.142 * widthScale + normalOffset) * elevationCosine * azimuthSine,
    (0.152 + normalOffset) * elevationSine,
    (0.142 * widthScale + normalOffset) * elevationCosine * azimuthCosine,
  ];
}

/** The elevation of the hairline in degrees: high on the forehead, above the ears, and low at the nape. */
function getHairlineElevation(azimuth: number): number {
  const absoluteAzimuth = Math.abs(azimuth > 180 ? azimuth - 360 : azimuth);
  const knots = [
    [0, 40],
    [45, 36],
    [68, 14],
    [76, -6],
    [86, 8],
    [102, 8],
    [122, -28],
    [180, -42],
  ];
  const i = Math.max(
    1,
    knots.findIndex(([knotAzimuth]) => knotAzimuth >= absoluteAzimuth),
  );
  return lerp(knots[i - 1][1], knots[i][1], (absoluteAzimuth - knots[i - 1][0]) / (knots[i][0] - knots[i - 1][0]));
}

function createHairMeshes(): Mesh[] {
  const cap = surface(
    (u, v, _column, row) => {
      const fraction = row === 0 ? 0 : (v - 1 / 12) * 1.09;
      const thickness = row === 0 ? -0.004 : 0.008 + 0.016 * Math.sqrt(fraction);
      return getSkullPoint(360 * u, lerp(getHairlineElevation(360 * u), 89, fraction), thickness);
    },
    { columns: 60, rows: 12, closedU: true, caps: true },
  );
  // Four locks swept from a parting across the forehead, and one upright lock at the crown.
  const createHairLock = (radius: number, ...controlPoints: readonly Vec3[]): Mesh =>
    createCapsuleTube(
      controlPoints.map((coordinates) => getSkullPoint(...coordinates)),
      radius,
      0.008,
      10,
    );
  return [
    cap,
    createHairLock(0.04, [38, 52, 0.002], [5, 48, 0.014], [-30, 38, 0.012], [-56, 26, 0.008]),
    createHairLock(0.042, [42, 64, 0.004], [-5, 63, 0.024], [-45, 50, 0.022], [-72, 36, 0.024]),
    createHairLock(0.04, [80, 74, 0.002], [-40, 80, 0.028], [-80, 62, 0.028], [-96, 48, 0.034]),
    createHairLock(0.03, [46, 48, 0.002], [58, 34, 0.01], [68, 20, 0.008]),
    createHairLock(0.02, [170, 66, 0.014], [176, 64, 0.048], [190, 55, 0.066]),
  ];
}

/** Creates a horizontal band of the open mouth on the skull. `top` and `bottom` are fractions of the mouth's height. */
function createMouthPatch(top: number, bottom: number, halfWidth: number, normalOffset: number): Mesh {
  return surface(
    (u, v) => {
      const azimuth = halfWidth * (2 * u - 1);
      const lateralSquared = (azimuth / 21) ** 2;
      const upperElevation = -27 + 5 * lateralSquared;
      const lowerElevation = -22 - 18 * Math.sqrt(1.001 - lateralSquared);
      return getSkullPoint(
        azimuth,
        lerp(upperElevation, Math.min(upperElevation - 0.1, lowerElevation), lerp(bottom, top, v)),
        normalOffset,
      );
    },
    { columns: 14, rows: 3 },
  );
}

/** Creates the head and face around `center`. */
export function createHeadParts(center: Vec3): FigurePart[] {
  const skull = deformMesh(createEllipsoid([0, 0, 0], 1, undefined, 40), ([x, y, z]) => {
    const radius = 0.142 * (1 - 0.05 * y);
    return [radius * x, 0.152 * y, radius * z];
  });
  const parts: FigurePart[] = [
    [skull, SKIN, 'Head'],
    [createEllipsoid(getSkullPoint(0, -12, 0.002), [0.022, 0.018, 0.02]), BLUSH, 'Head'],
    [createMouthPatch(0, 1, 21, 0.001), MOUTH, 'Head'],
    [createMouthPatch(0.02, 0.36, 17, 0.002), WHITE, 'Head'],
    ...createHairMeshes().map((mesh): FigurePart => [mesh, HAIR, 'Head']),
    ...mirrorParts([
      ...createEyeParts(getSkullPoint(22, 3, -0.005), [0.026, 0.032, 0.013], quatFromEulerYxz(-3, 21), 'Head'),
      [
        createCapsuleTube([getSkullPoint(12, 21), getSkullPoint(23, 23.5), getSkullPoint(34, 20)], 0.0062, 0.004),
        HAIR,
        'Head',
      ],
      [
        createEllipsoid(getSkullPoint(41, -17, -0.0065), [0.026, 0.019, 0.008], quatFromEulerYxz(15, 41)),
        BLUSH,
        'Head',
      ],
      [
        createEllipsoid(
          vec3.add(getSkullPoint(92, -7), [0.004, 0, 0]),
          [0.016, 0.033, 0.023],
          quatFromEulerYxz(0, -25, -10),
        ),
        SKIN,
        'Head',
      ],
    ]),
  ];
  return parts.map(([mesh, material, bone]) => [placed(mesh, center), material, bone]);
}
