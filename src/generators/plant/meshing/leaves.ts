import { textureFromPixels } from '../../../formats/image.ts';
import { surface } from '../../../geometry/primitives/parametric-surface.ts';
import { randomAt } from '../../../math/random.ts';
import { clamp, getUnitCirclePoint, RADIANS_PER_DEGREE } from '../../../math/scalar.ts';
import type { OrganMesh } from '../turtle/view.ts';

const evaluateProfile = (t: number, skew: number, fullness: number): number =>
  Math.abs(Math.sin(Math.PI * t ** skew)) ** fullness;

/** The half-width profile of a unit-length leaf, from base (t = 0) to tip (t = 1), and the row count of its mesh. */
export const LEAF_SHAPES = {
  oval: { rows: 6, halfWidth: (t: number): number => 0.29 * evaluateProfile(t, 0.9, 0.75) },
  lobed: {
    rows: 18,
    halfWidth: (t: number): number =>
      0.33 * evaluateProfile(t, 1.35, 0.65) * (0.52 + 0.48 * Math.abs(Math.sin(4.5 * Math.PI * t)) ** 0.8),
  },
  toothed: {
    rows: 12,
    halfWidth: (t: number): number => 0.38 * evaluateProfile(t, 0.6, 1.1) * (0.92 + 0.08 * Math.cos(12 * Math.PI * t)),
  },
  lance: { rows: 5, halfWidth: (t: number): number => 0.11 * evaluateProfile(t, 0.75, 0.9) },
  pinna: {
    rows: 14,
    halfWidth: (t: number): number =>
      0.135 * evaluateProfile(t, 0.35, 0.85) * (0.66 - 0.34 * Math.cos(14 * Math.PI * t)),
  },
  petal: { rows: 9, halfWidth: (t: number): number => 0.2 * evaluateProfile(0.97 * t, 1.6, 0.55) },
  blade: { rows: 8, halfWidth: (t: number): number => 0.011 * (1 - t ** 3) },
  needle: { rows: 1, halfWidth: (t: number): number => 0.028 * (1 - 0.7 * t) },
};
type LeafShape = keyof typeof LEAF_SHAPES;

/** A unit-length leaf, folded along its midrib, that arches through `curl` degrees in the pitch direction of `&`. */
export function createLeafOrgan(shape: LeafShape, curl: number): OrganMesh {
  const { rows, halfWidth } = LEAF_SHAPES[shape];
  const bend = curl * RADIANS_PER_DEGREE || 1e-6;
  const mesh = surface(
    (u, t) => {
      const x = (2 * u - 1) * Math.max(halfWidth(t), 0.002);
      const radius = 1 / bend + 0.25 * Math.abs(x);
      return [x, radius * Math.sin(bend * t), 1 / bend - radius * Math.cos(bend * t)];
    },
    { columns: 2, rows },
  );
  return { mesh: { ...mesh, uvs: undefined, smoothAngle: 180 }, material: { roughness: 0.6 } };
}

const TEXTURE_SIZE = 384;

/** The twigs of a branched sprig: start height, tilt in degrees, and length. */
const TWIGS = [
  [0, 0, 1],
  [0.08, 52, 0.48],
  [0.18, -48, 0.5],
  [0.42, 44, 0.46],
  [0.5, -42, 0.42],
];

/**
 * A unit-length twig with `count` leaves, as an alpha-tested texture on a folded card, tinted by the turtle's colour.
 */
export function createSprigOrgan(shape: LeafShape, count: number): OrganMesh {
  const data = new Uint8ClampedArray(4 * TEXTURE_SIZE * TEXTURE_SIZE).fill(215);
  for (let offset = 3; offset < data.length; offset += 4) data[offset] = 0;
  const rasterizeLeaf = (
    x: number,
    y: number,
    degrees: number,
    length: number,
    halfWidth: (t: number) => number,
    brightness: number,
  ): void => {
    const [cosine, sine] = getUnitCirclePoint(degrees);
    const stride = 0.6 / (TEXTURE_SIZE * length);
    for (let t = 0; t <= 1; t += stride) {
      for (let width = halfWidth(t), lateral = -width; lateral <= width; lateral += stride) {
        const column = Math.round(TEXTURE_SIZE * (0.5 + x + length * (t * sine + lateral * cosine)));
        const row = Math.round(TEXTURE_SIZE * (1 - y - length * (t * cosine - lateral * sine)));
        if (Math.min(column, row) < 1 || Math.max(column, row) > TEXTURE_SIZE - 2) continue;
        const isVein = Math.abs(lateral) < 0.012 || (7 * (t - Math.abs(lateral)) + 7) % 1 < 0.1;
        const value = 255 * brightness * (isVein ? 1 : (lateral > 0 ? 0.93 : 0.85) + 0.06 * t);
        const offset = 4 * (row * TEXTURE_SIZE + column);
        data.fill(value, offset, offset + 3)[offset + 3] = 255;
      }
    }
  };
  const isBranched = shape !== 'needle' && count >= 20;
  const twigs = isBranched ? TWIGS : TWIGS.slice(0, 1);
  const length = isBranched ? 0.19 : clamp(1.1 / Math.sqrt(count), 0.3, 0.45);
  const totalLength = twigs.reduce((sum, [, , twigLength]) => sum + twigLength, 0);
  twigs.forEach(([height, tiltDegrees, twigLength], twig) => {
    const [cosine, sine] = getUnitCirclePoint(tiltDegrees);
    const stalkLength = twigLength * (0.98 - length);
    const leafCount = Math.round((count * twigLength) / totalLength);
    rasterizeLeaf(0, height, tiltDegrees, stalkLength, () => 0.007 / stalkLength, 0.5);
    for (let n = 0; n < leafCount; n++) {
      const fraction = (n + 1.5) / (leafCount + 0.5);
      const key = 1000 * twig + n;
      const degrees =
        (n % 2 ? 1 : -1) * (n === leafCount - 1 ? 4 : 62 - 22 * fraction ** 2 + 30 * (randomAt(1, key) - 0.5));
      const size = length * (0.8 + 0.2 * randomAt(2, key));
      rasterizeLeaf(
        fraction * stalkLength * sine,
        height + fraction * stalkLength * cosine,
        tiltDegrees + degrees,
        size,
        LEAF_SHAPES[shape].halfWidth,
        0.74 + 0.26 * randomAt(3, key),
      );
    }
  });
  const mesh = surface((u, v) => [u - 0.5, v, 0.25 * Math.abs(u - 0.5)], { columns: 2, rows: 1 });
  const texture = textureFromPixels({ width: TEXTURE_SIZE, height: TEXTURE_SIZE, data });
  return { mesh: { ...mesh, smoothAngle: 180 }, material: { texture, alpha: 0.4, roughness: 0.7 } };
}
