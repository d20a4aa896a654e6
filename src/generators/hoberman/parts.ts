import { mergeMeshes } from '../../geometry/mesh/merge.ts';
import type { Mesh } from '../../geometry/mesh/mesh.ts';
import { placed, transformMesh } from '../../geometry/mesh/transform.ts';
import { circle, type Ring } from '../../geometry/polygon/outline.ts';
import { extrude } from '../../geometry/primitives/extrude.ts';
import { lerp } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import type { Linkage, Pin } from './linkage.ts';

// Every part fits its clearance in both the closed and the open state, so no two parts ever collide.

/** As fractions of a leg's length: a link's thickness, and its maximum half-width at the centre. */
const THICKNESS = 0.15;
const MAX_HALF_WIDTH = 0.15;
/** A pin hole's radius, as a fraction of the eye radius. */
const HOLE_RADIUS = 0.45;
/** The depth of an arm's notch, as a fraction of the plate's apothem. */
const NOTCH_DEPTH = 0.15;
const ARC_STEPS = 6;

/** An arc between two angles, or only its centre if `radius` is 0. */
function createArc([x, y]: Vec2, radius: number, from: number, to: number): Vec2[] {
  return Array.from({ length: radius > 0 ? ARC_STEPS + 1 : 1 }, (_, i) => {
    const angle = lerp(from, to, i / ARC_STEPS);
    return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
  });
}

function createPinHoles(centers: readonly Vec2[], { eyeRadius }: Linkage): Ring[] {
  return eyeRadius > 0 ? centers.map((center) => circle(HOLE_RADIUS * eyeRadius, { segments: 10, center })) : [];
}

/** An angulated bar that tapers toward both ends, which converge as the structure closes. */
export function createLinkOutline(linkage: Linkage): Ring[] {
  const {
    linkEnd: [x, y],
    halfAngle,
    eyeRadius,
    shutRadius,
    options: { linkLength },
  } = linkage;
  const halfWidth = Math.min(MAX_HALF_WIDTH * linkLength, 0.9 * shutRadius * Math.sin(halfAngle));
  const outline: Ring = [
    [halfWidth, 0],
    ...createArc([x, y], eyeRadius, halfAngle, halfAngle + Math.PI),
    [-halfWidth, 0],
    ...createArc([x, -y], eyeRadius, Math.PI - halfAngle, 2 * Math.PI - halfAngle),
  ];
  return [
    outline,
    ...createPinHoles(
      [
        [x, y],
        [0, 0],
        [x, -y],
      ],
      linkage,
    ),
  ];
}

/** The distance from a plate's centre to its sides, which are inset from the pins so that the eyes can rotate. */
function getPlateApothem({ options, eyeRadius }: Linkage): number {
  return options.hubSize - 1.1 * eyeRadius;
}

/** One of a hub's four arms, from its notch in the plate to its pin. */
export function createArmOutline(linkage: Linkage): Ring[] {
  const { eyeRadius, options } = linkage;
  const root: number = (1 - NOTCH_DEPTH) * getPlateApothem(linkage);
  const pin: Vec2 = [options.hubSize, 0];
  return [
    [[root, eyeRadius], [root, -eyeRadius], ...createArc(pin, eyeRadius, -Math.PI / 2, Math.PI / 2)],
    ...createPinHoles([pin], linkage),
  ];
}

function toHubPlane({ angle }: Pin, radial: number, lateral: number): Vec2 {
  return [radial * Math.cos(angle) - lateral * Math.sin(angle), radial * Math.sin(angle) + lateral * Math.cos(angle)];
}

/** The rhombus that holds the arms. Each of its sides faces a rack, and may have a notch for an arm. */
export function createPlateOutline(linkage: Linkage, isNotched: boolean): Ring[] {
  const { pins, options } = linkage;
  const apothem = getPlateApothem(linkage);
  const thickness = THICKNESS * options.linkLength;
  const createSide = (pin: Pin, i: number): Vec2[] => {
    const slope = Math.tan(pins[0].angle);
    const root = (1 - NOTCH_DEPTH) * apothem;
    const right = pin.aside - thickness;
    const notch = [
      toHubPlane(pin, apothem, right),
      toHubPlane(pin, root, right),
      toHubPlane(pin, root, pin.aside),
      toHubPlane(pin, apothem, pin.aside),
    ];
    return [toHubPlane(pin, apothem, i % 2 ? -apothem / slope : -apothem * slope), ...(isNotched ? notch : [])];
  };
  return [pins.flatMap(createSide)];
}

/** A link lies on the +z side of its plane, so that a flipped link lies flush against it. */
export function createLinkMesh(linkage: Linkage): Mesh {
  const depth = THICKNESS * linkage.options.linkLength;
  return placed(extrude(createLinkOutline(linkage), { depth }), [0, 0, depth / 2]);
}

/**
 * Each arm lies on the side of its rack's plane that the link there leaves free. For pointed links a hub is only its
 * plate, which lies on the side of its pins that faces the other hub.
 */
export function createHubMesh(linkage: Linkage): Mesh {
  const { pins, eyeRadius, pinGap, options } = linkage;
  const depth = 2 * eyeRadius || Math.min(THICKNESS * options.linkLength, 0.45 * pinGap);
  const plate = extrude(createPlateOutline(linkage, false), { depth });
  if (eyeRadius === 0) return placed(plate, [0, 0, -depth / 2]);
  const thickness = THICKNESS * options.linkLength;
  const arm = extrude(createArmOutline(linkage), { depth: thickness });
  const arms = pins.map((pin) =>
    transformMesh(
      arm,
      Float64Array.of(
        ...toHubPlane(pin, 1, 0),
        0,
        0,
        0,
        1,
        ...toHubPlane(pin, 0, -1),
        0,
        ...toHubPlane(pin, 0, pin.aside - thickness / 2),
        0,
      ),
    ),
  );
  return mergeMeshes([plate, ...arms]);
}
