import { checkLimit } from '../../base/limits.ts';
import { decodeTexture, type Pixels } from '../../formats/image.ts';
import type { Material, Texture, TextureWrap } from '../../geometry/mesh/material.ts';
import { type Attribute, getCornerIndices, type Mesh } from '../../geometry/mesh/mesh.ts';
import { forEachSurfacePoint, type SurfacePredicate } from '../../geometry/mesh/surface-sampling.ts';
import { FACE_DIRECTIONS, floodFill, transformToGrid, type Voxels } from '../../geometry/voxel/voxel-grid.ts';
import { type Color, linearFromSrgb, toLinear } from '../../math/color.ts';
import { clamp, wrap } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { packLinearToSrgb } from './palette.ts';

export interface SurfaceSampler {
  /**
   * Returns the colour at a point of a triangle or a line, as 0xRRGGBB. The arguments are its index and barycentric
   * coordinates.
   */
  sampleColor(triangle: number, baryV: number, baryW: number): number;
  /** Undefined if every material is opaque. */
  readonly isClear?: SurfacePredicate;
}

/** Blended surfaces with a lower alpha, such as smoke or a baked shadow, get no bricks. Glass is above it. */
const MIN_BLENDED_ALPHA = 0.15;

function computeTexelIndex(coordinate: number, count: number, mode: TextureWrap = 'repeat'): number {
  const wrapped =
    mode === 'repeat' ? wrap(coordinate, 1) : mode === 'mirror' ? 1 - Math.abs(wrap(coordinate, 2) - 1) : coordinate;
  return clamp(Math.floor(wrapped * count), 0, count - 1);
}

/** Decodes the textures of `materials`, keyed by their encoded bytes. */
async function decodeTextures(materials: readonly Material[]): Promise<Map<Texture['bytes'] | undefined, Pixels>> {
  const images = new Map<Texture['bytes'] | undefined, Pixels>();
  let byteCount = 0;
  for (const { texture } of materials) {
    if (!texture || images.has(texture.bytes)) continue;
    const image = await decodeTexture(texture);
    byteCount += image.data.length;
    checkLimit('bakeSampleBytes', byteCount, 'the textures take at least # of memory', {
      hint: 'Reduce the texture resolution.',
    });
    images.set(texture.bytes, image);
  }
  return images;
}

/** The texture alpha, from 0 to 255, below which a material counts as transparent. */
function computeAlphaCutoff({ opacity = 1, alpha = opacity < 1 ? 'blend' : 'opaque' }: Material): number {
  return alpha === 'opaque' ? 0 : (255 * (alpha === 'blend' ? MIN_BLENDED_ALPHA : alpha)) / opacity;
}

/** Samples a triangle mesh's material colour × texture × vertex colour. `fallbackColor` applies where it has none. */
export async function createSurfaceSampler(mesh: Mesh, fallbackColor: Color): Promise<SurfaceSampler> {
  const { colors, uvs, faceMaterials, lines, materials = [] } = mesh;
  const images = await decodeTextures(uvs ? materials : []);
  const getBaseColor = ({ color, texture }: Material): Vec3 =>
    toLinear(color ?? (colors || texture ? [1, 1, 1] : fallbackColor));
  const baseColors = [{}, ...materials].map(getBaseColor);
  const packedBaseColors = baseColors.map(packLinearToSrgb);
  const alphaCutoffs = materials.map(computeAlphaCutoff);
  const getMaterialIndex = (triangle: number): number =>
    (triangle < 0 ? lines?.materials?.[~triangle] : faceMaterials?.[triangle]) ?? -1;
  const getImage = (triangle: number): Pixels | undefined =>
    triangle < 0 ? undefined : images.get(materials[getMaterialIndex(triangle)]?.texture?.bytes);

  function interpolateAttribute(
    attribute: Attribute,
    stride: number,
    component: number,
    triangle: number,
    baryV: number,
    baryW: number,
  ): number {
    const indices = getCornerIndices(mesh, attribute);
    const getCornerValue = (corner: number): number =>
      attribute.values[stride * indices[3 * triangle + corner] + component];
    return (1 - baryV - baryW) * getCornerValue(0) + baryV * getCornerValue(1) + baryW * getCornerValue(2);
  }

  /** The byte offset of a point's texel in its triangle's image. */
  function getTexelOffset({ width, height }: Pixels, triangle: number, baryV: number, baryW: number): number {
    const wrapModes = materials[getMaterialIndex(triangle)].texture?.wrap;
    const column = computeTexelIndex(
      interpolateAttribute(uvs as Attribute, 2, 0, triangle, baryV, baryW),
      width,
      wrapModes?.[0],
    );
    return (
      4 *
      (column +
        width *
          computeTexelIndex(
            interpolateAttribute(uvs as Attribute, 2, 1, triangle, baryV, baryW),
            height,
            wrapModes?.[1],
          ))
    );
  }

  const isClear: SurfacePredicate = (triangle, baryV, baryW) => {
    const image = getImage(triangle);
    const alpha = image ? image.data[getTexelOffset(image, triangle, baryV, baryW) + 3] : 255;
    return alpha < (alphaCutoffs[getMaterialIndex(triangle)] ?? 0);
  };
  return {
    isClear: alphaCutoffs.some((cutoff, i) => cutoff > (materials[i].texture ? 0 : 255)) ? isClear : undefined,
    sampleColor(triangle, baryV, baryW) {
      const material = getMaterialIndex(triangle);
      const image = getImage(triangle);
      if (triangle < 0 || !(colors || image)) return packedBaseColors[material + 1];
      const texelOffset = image ? getTexelOffset(image, triangle, baryV, baryW) : 0;
      const getChannelFactor = (component: number): number =>
        (colors ? interpolateAttribute(colors, 3, component, triangle, baryV, baryW) : 1) *
        (image ? linearFromSrgb(image.data[texelOffset + component] / 255) : 1);
      return packLinearToSrgb(
        baseColors[material + 1].map((baseChannel, component) => baseChannel * getChannelFactor(component)),
      );
    },
  };
}

/**
 * Per mask of exposed cell faces, the offset to a point just outside the cell. The closest surface to that point is
 * never an interior one.
 */
const EXTERIOR_OFFSETS = Float64Array.from(
  Array.from({ length: 64 }, (_, sides) => {
    const sum = FACE_DIRECTIONS.reduce(
      (total, side, bit) => (sides & (1 << bit) ? vec3.add(total, side) : total),
      [0, 0, 0],
    );
    return vec3.scale(vec3.normalize(sum, [0, 0, 0]), 0.8);
  }).flat(),
);

/** Per cell, the colour of the closest point on a triangle mesh for a surface cell, or -1 for any other cell. */
export function computeSurfaceColors(
  mesh: Mesh,
  voxels: Voxels,
  openSides: Uint8Array,
  sampler: SurfaceSampler,
): Int32Array {
  const [nx, ny, nz] = voxels.size;
  const surfaceCells: number[] = [];
  // Holds each surface cell's index in `surfaceCells` until the colours are computed.
  const colors = new Int32Array(openSides.length).fill(-1);
  for (let cell = 0; cell < colors.length; cell++) if (openSides[cell]) colors[cell] = surfaceCells.push(cell) - 1;
  /** Per surface cell, the closest point so far: squared distance, triangle index and two barycentric coordinates. */
  const nearest = new Float64Array(4 * surfaceCells.length).fill(Infinity);
  forEachSurfacePoint(mesh, transformToGrid(mesh.positions, voxels), 0.5, (px, py, pz, triangle, baryV, baryW) => {
    for (let corner = 0; corner < 8; corner++) {
      const x = Math.floor(px) + (corner & 1);
      const z = Math.floor(pz) + ((corner >> 1) & 1);
      const y = Math.floor(py) + (corner >> 2);
      if (x < 0 || y < 0 || z < 0 || x >= nx || y >= ny || z >= nz) continue;
      const cell = x + nx * (z + nz * y);
      const exteriorOffset = 3 * openSides[cell];
      if (exteriorOffset === 0) continue;
      const distanceSquared =
        (x + EXTERIOR_OFFSETS[exteriorOffset] - px) ** 2 +
        (y + EXTERIOR_OFFSETS[exteriorOffset + 1] - py) ** 2 +
        (z + EXTERIOR_OFFSETS[exteriorOffset + 2] - pz) ** 2;
      const offset = 4 * colors[cell];
      if (distanceSquared >= nearest[offset]) continue;
      if (sampler.isClear?.(triangle, baryV, baryW)) return;
      nearest[offset] = distanceSquared;
      nearest[offset + 1] = triangle;
      nearest[offset + 2] = baryV;
      nearest[offset + 3] = baryW;
    }
  });
  surfaceCells.forEach((cell, i) => {
    colors[cell] =
      nearest[4 * i] < Infinity ? sampler.sampleColor(nearest[4 * i + 1], nearest[4 * i + 2], nearest[4 * i + 3]) : -1;
  });
  // Cells on a filled hole have no nearby surface, so flood-fill them from the coloured cells.
  const coloredCells = surfaceCells.filter((cell) => colors[cell] >= 0);
  if (coloredCells.length === surfaceCells.length) return colors;
  floodFill(voxels.size, coloredCells, (cell, from) => {
    if (colors[cell] >= 0 || !voxels.cells[cell]) return false;
    colors[cell] = colors[from];
    return true;
  });
  return colors;
}
