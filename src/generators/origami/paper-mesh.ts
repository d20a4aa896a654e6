import { createMesh } from '../../geometry/mesh/create-mesh.ts';
import type { Ring } from '../../geometry/polygon/outline.ts';
import { getRingEdges } from '../../geometry/polygon/ring-pairs.ts';
import { type Color, mixColors } from '../../math/color.ts';
import type { Vec2 } from '../../math/vec2.ts';
import * as vec2 from '../../math/vec2.ts';
import { type Deforming, deforming } from '../../scene/graph/geometry.ts';
import type { FacetEdgeStyle, Motion } from './motion.ts';
import { clipRing, createLine, EPSILON, getLeftNormal, reverseLine } from './plane.ts';

export interface PaperStyle {
  readonly color: Color;
  readonly backColor: Color;
  /** The distance between layers, as a fraction of the sheet's size. */
  readonly thickness: number;
}

/** The width of a crease line on each adjacent facet, as a fraction of the view height. */
const LINE_WIDTHS: Readonly<Record<FacetEdgeStyle, number>> = { none: 0, thin: 0.0016, bold: 0.0055 };
const FRONT = 0;
const BACK = 1;
const THIN = 2;
const BOLD = 3;

/**
 * Creates the deforming paper mesh. Each facet has a front and a back face, offset to its layer. Lines are strips
 * clipped from the facets, which avoids z-fighting, and a narrow quad joins two facets across the distance between
 * their layers.
 */
export function createPaperMesh(
  motion: Motion,
  style: PaperStyle,
  viewSize: number,
  getProgress: (t: number) => number,
): Deforming {
  const sheetPoints: Vec2[] = [];
  const vertexFacets: number[] = [];
  const facetVertices = motion.facets.map((): number[] => []);
  const internVertex = (facet: number, sheetPoint: Vec2): number => {
    const existing = facetVertices[facet].find((vertex) => vec2.distance(sheetPoints[vertex], sheetPoint) < EPSILON);
    if (existing !== undefined) return existing;
    facetVertices[facet].push(sheetPoints.length);
    vertexFacets.push(facet);
    return sheetPoints.push(sheetPoint) - 1;
  };
  const faces: number[][] = [];
  const faceMaterials: number[] = [];
  const addFace = (vertices: number[], material: number): void => {
    faces.push(vertices);
    faceMaterials.push(material);
  };
  motion.facets.forEach(({ ring, inks }, facet) => {
    const internVertices = (part: Ring): number[] => part.map((sheetPoint) => internVertex(facet, sheetPoint));
    let remainder: Ring | undefined = ring;
    for (const edgeStyle of ['bold', 'thin'] as const) {
      for (const [side, ends] of getRingEdges(ring).entries()) {
        if (inks[side] !== edgeStyle || !remainder) continue;
        const { origin, direction } = createLine(...ends);
        const border = {
          origin: vec2.addScaled(origin, getLeftNormal(direction), LINE_WIDTHS[edgeStyle] * viewSize),
          direction,
        };
        const strip = clipRing(remainder, reverseLine(border));
        if (strip) addFace(internVertices(strip), edgeStyle === 'bold' ? BOLD : THIN);
        remainder = clipRing(remainder, border);
      }
    }
    if (!remainder) return;
    addFace(internVertices(remainder), FRONT);
    addFace(internVertices(remainder).reverse(), BACK);
  });
  for (const { a, b, sideA, ends } of style.thickness > 0 ? motion.joints : []) {
    const wall = [
      internVertex(a, ends[1]),
      internVertex(a, ends[0]),
      internVertex(b, ends[0]),
      internVertex(b, ends[1]),
    ];
    const material = motion.facets[a].inks[sideA] === 'bold' ? BOLD : THIN;
    addFace([wall[0], wall[1], wall[2]], material);
    addFace([wall[0], wall[2], wall[3]], material);
  }
  const writePositions = (positions: Float32Array, progress: number): void => {
    const { places, layers } = motion.poseAt(progress);
    for (let vertex = 0; vertex < sheetPoints.length; vertex++) {
      const transform = places[vertexFacets[vertex]];
      const sheetPoint = sheetPoints[vertex];
      const normalOffset = layers[vertexFacets[vertex]] * style.thickness;
      for (let i = 0; i < 3; i++)
        positions[3 * vertex + i] =
          transform[i] * sheetPoint[0] +
          transform[3 + i] * sheetPoint[1] +
          transform[6 + i] * normalOffset +
          transform[9 + i];
    }
  };
  const positions = new Float32Array(3 * sheetPoints.length);
  writePositions(positions, 0);
  const cache = { progress: 0, positions: positions.slice() };
  const mesh = {
    ...createMesh({ points: sheetPoints.map(([x, y]) => [x, y, 0]), faces, smoothAngle: 0 }),
    positions,
    faceMaterials: Int32Array.from(faceMaterials),
    materials: [
      { name: 'front', color: style.color, roughness: 0.85, doubleSided: false },
      { name: 'back', color: style.backColor, roughness: 0.85, doubleSided: false },
      { name: 'crease', color: mixColors(style.color, '#201818', 0.6), roughness: 1 },
      { name: 'coming crease', color: '#15151c', roughness: 1 },
    ],
  };
  return deforming(mesh, (values, t) => {
    const progress = getProgress(t);
    if (progress !== cache.progress) writePositions(cache.positions, progress);
    cache.progress = progress;
    values.set(cache.positions);
  });
}
