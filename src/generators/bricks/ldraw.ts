import { InputError } from '../../base/errors.ts';
import type { Vec3 } from '../../math/vec3.ts';
import { type Brick, formatHexColor, getBrickSize } from './brick.ts';
import { findNearestRealColor } from './palette.ts';
import { PART_NUMBERS, type RealColor } from './real-parts.ts';

const LDU_PER_STUD = 20;
const LDU_PER_LAYER = 24;

function createRealColorLookup(): (brick: Brick) => RealColor {
  const cache = new Map<number, RealColor>();
  return ({ color }) => cache.getOrInsertComputed(color, () => findNearestRealColor(color));
}

/**
 * Serialises a model as an LDraw file with one step per layer (https://www.ldraw.org/article/218.html). LDraw has -Y
 * up, so the model is rotated 180 degrees about x, which preserves handedness. A colour outside the LDraw palette is
 * written as a direct colour.
 */
export function writeLdraw(bricks: readonly Brick[], gridSize: Vec3): string {
  const lines = ['0 Kineform bricks', '0 Name: bricks.ldr'];
  const getRealColor = createRealColorLookup();
  const sorted = bricks.toSorted((a, b) => a.y - b.y || a.z - b.z || a.x - b.x);
  sorted.forEach((brick, i) => {
    const { x, y, z, width, depth, color } = brick;
    const size = getBrickSize(brick).join('x');
    if (!PART_NUMBERS[size]) {
      throw new InputError(`the LDraw library has no real ${size} brick`, {
        at: { item: 'parameter sizes' },
        hint: `Use sizes from ${Object.keys(PART_NUMBERS).join(', ')}.`,
      });
    }
    const [code, , realColor] = getRealColor(brick);
    const topCenter = [
      LDU_PER_STUD * (x + width / 2 - (gridSize[0] >> 1)),
      -LDU_PER_LAYER * (y + 1),
      -LDU_PER_STUD * (z + depth / 2 - (gridSize[2] >> 1)),
    ];
    const rotationMatrix = depth > width ? '0 0 1 0 1 0 -1 0 0' : '1 0 0 0 1 0 0 0 1';
    const colorCode = realColor === color ? code : `0x2${formatHexColor(color).slice(1).toUpperCase()}`;
    lines.push(`1 ${colorCode} ${topCenter.join(' ')} ${rotationMatrix} ${PART_NUMBERS[size]}.dat`);
    if (sorted[i + 1]?.y !== y) lines.push('0 STEP');
  });
  return `${lines.join('\r\n')}\r\n`;
}

/** Serialises a parts list as CSV: the brick count per size and colour, with the nearest real colour. */
export function writePartsList(bricks: readonly Brick[]): string {
  const getRealColor = createRealColorLookup();
  const counts = new Map<string, number>();
  for (const brick of bricks) {
    const size = getBrickSize(brick).join('x');
    const [code, name] = getRealColor(brick);
    const row = [PART_NUMBERS[size], size, formatHexColor(brick.color), code, name].join();
    counts.set(row, (counts.get(row) ?? 0) + 1);
  }
  const rows = [...counts].sort((a, b) => b[1] - a[1]).map((row) => row.join());
  return `${['part,size,color,ldraw color,color name,count', ...rows].join('\r\n')}\r\n`;
}
