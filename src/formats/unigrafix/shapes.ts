import type { Material } from '../../geometry/mesh/material.ts';
import type { Attribute, Mesh } from '../../geometry/mesh/mesh.ts';
import { generateFaceUvs } from '../../geometry/mesh/uvs.ts';
import { hsv, toLinear } from '../../math/color.ts';
import { sampler, type TimeFunction } from '../../math/keyframes.ts';
import { clamp } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import { deforming, type VertexFunction } from '../../scene/graph/geometry.ts';
import type { AnimatedMaterial, ShapeNode } from '../../scene/graph/node-types.ts';
import { shape } from '../../scene/graph/nodes.ts';
import type { Interpreter } from './interpreter.ts';
import type { ColorDefinition, Definition, ElementList } from './model.ts';

function evaluateColor({ space, values }: ColorDefinition, interpreter: Interpreter): Vec3 | TimeFunction<Vec3> {
  return interpreter.animate(values.slice(0, 3), ([a, b, c]): Vec3 => {
    if (space === 'rgb') return [clamp(a), clamp(b), clamp(c)];
    return hsv(b ?? 0, clamp(c ?? (b === undefined ? 0 : 1)), clamp(a));
  });
}

export function createMaterial(color: ColorDefinition, interpreter: Interpreter): AnimatedMaterial {
  const opacity = interpreter.animate(color.values.slice(3), ([translucency = 0]) => 1 - translucency);
  return { name: color.name, color: evaluateColor(color, interpreter), opacity };
}

const WHITE: Material = { color: [1, 1, 1], opacity: 1 };

/**
 * A vertex colour overrides the face colour. A face with such a vertex gets a white material and a colour per corner:
 * index 0 is white, and index i + 1 is colour i of the palette.
 */
function buildCornerColors({ faces, vertexColors, palette }: Definition, faceMaterials: Int32Array): Attribute {
  const cornerIndices = new Uint32Array(faces.vertices.length);
  faceMaterials.forEach((faceMaterial, face) => {
    const start = faces.starts.values[face];
    const end = faces.starts.values[face + 1];
    const vertices = faces.vertices.values.subarray(start, end);
    if (!vertices.some((vertex) => vertexColors.has(vertex))) return;
    cornerIndices.set(
      vertices.map((vertex) => (vertexColors.get(vertex) ?? faceMaterial) + 1),
      start,
    );
    faceMaterials[face] = palette.size;
  });
  return { values: new Float32Array(3 * (palette.size + 1)).fill(1), cornerIndices };
}

function getMaterialIndices({ colors }: ElementList): Int32Array {
  const materials = new Int32Array(colors.length);
  for (let i = 0; i < materials.length; i++) materials[i] = colors.values[i] - 1;
  return materials;
}

/** Creates the shape of a definition's own faces and wires. `isTextured` adds UVs. */
export function createShape(
  definition: Definition,
  interpreter: Interpreter,
  isTextured: boolean,
): ShapeNode | undefined {
  const { faces, wires, holeStarts, faceNames, computedVertices, vertexColors } = definition;
  if (faces.vertices.length + wires.vertices.length === 0) return undefined;
  const palette = [...definition.palette.keys()];
  const computed = [...computedVertices];
  const animatedVertices = computed.filter(([, values]) => values.some((value) => interpreter.isAnimated(value)));
  const createVertexWriter =
    (vertices: typeof computed): VertexFunction =>
    (positions, t) => {
      for (const [vertex, values] of vertices) {
        for (let axis = 0; axis < 3; axis++)
          positions[3 * vertex + axis] = interpreter.evaluate(values[axis], t) / interpreter.evaluate(values[3], t);
      }
    };
  const srgbs = palette.map((color) => evaluateColor(color, interpreter));
  const writeColors: VertexFunction = (values, t) => {
    for (const [i, srgb] of srgbs.entries()) values.set(toLinear(sampler(srgb)(t)), 3 * (i + 1));
  };
  const faceMaterials = getMaterialIndices(faces);
  const colors = vertexColors.size > 0 ? buildCornerColors(definition, faceMaterials) : undefined;
  if (colors) writeColors(colors.values, 0);
  const positions = definition.positions.toArray();
  createVertexWriter(computed)(positions, 0);
  while (faceNames.length > 0 && faceNames.length < faceMaterials.length) faceNames.push('');
  const baseMesh: Mesh = {
    positions,
    faceStarts: faces.starts.toArray(),
    cornerVertices: faces.vertices.toArray(),
    holeStarts: holeStarts.length > 0 ? holeStarts.toArray() : undefined,
    faceNames: faceNames.length > 0 ? faceNames : undefined,
    faceMaterials: palette.length > 0 ? faceMaterials : undefined,
    lines:
      wires.vertices.length > 0
        ? { starts: wires.starts.toArray(), vertices: wires.vertices.toArray(), materials: getMaterialIndices(wires) }
        : undefined,
    colors,
    smoothAngle: 0,
  };
  const mesh = isTextured ? generateFaceUvs(baseMesh) : baseMesh;
  const hasAnimatedColors = colors?.cornerIndices?.some((index) => typeof srgbs[index - 1] === 'function');
  const deformers = {
    positions: animatedVertices.length > 0 ? createVertexWriter(animatedVertices) : undefined,
    colors: hasAnimatedColors ? writeColors : undefined,
  };
  const materials = [...palette.map((color) => createMaterial(color, interpreter)), ...(colors ? [WHITE] : [])];
  return shape(deformers.positions || deformers.colors ? deforming(mesh, deformers) : mesh, {
    name: definition.name,
    materials,
  });
}
