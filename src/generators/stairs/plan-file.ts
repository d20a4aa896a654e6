import { InputError } from '../../base/errors.ts';
import { hasExtension, type InputFile, type ReadContext } from '../../base/files.ts';
import { getRingStarts } from '../../geometry/mesh/mesh.ts';
import { isStep, isWall, type PlanFace } from '../../geometry/stairs/plan.ts';
import { type Cubic, evaluateCubic } from '../../math/bezier.ts';
import { roundToSignificant } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import * as vec3 from '../../math/vec3.ts';
import { toMesh } from '../../scene/runtime/snapshot.ts';

export const PLAN_EXTENSIONS: readonly string[] = ['.ug', '.svg'];
const SEGMENTS_PER_CURVE = 8;

/** Flattens a cubic to points, excluding its endpoint. */
function flattenCubic([a, b, c, d]: Cubic): Vec2[] {
  const isStraight = vec3.distance(a, b) + vec3.distance(b, c) + vec3.distance(c, d) < (1 + 1e-6) * vec3.distance(a, d);
  return Array.from({ length: isStraight ? 1 : SEGMENTS_PER_CURVE }, (_, i) => {
    const [x, y] = evaluateCubic([a, b, c, d], i / SEGMENTS_PER_CURVE);
    return [x, y];
  });
}

async function readSvgFaces(file: InputFile): Promise<PlanFace[]> {
  const { readSvg } = await import('../../formats/svg/read.ts');
  return readSvg(file).flatMap(({ names, subpaths }) =>
    subpaths.map(({ cubics, isClosed }) => {
      const [x, y] = cubics[cubics.length - 1][3];
      return {
        name: names.find((name) => /^[sw]/i.test(name)) ?? '',
        ring: [...cubics.flatMap(flattenCubic), ...(isClosed ? [] : [[x, y] as const])],
      };
    }),
  );
}

async function readUnigrafixFaces(file: InputFile, context: ReadContext): Promise<PlanFace[]> {
  const { readUnigrafix } = await import('../../formats/unigrafix/read.ts');
  const mesh = toMesh(await readUnigrafix(file, { ...context, duration: undefined, variable: () => undefined }), 0);
  const ringStarts = getRingStarts(mesh);
  let ringIndex = 0;
  return Array.from(mesh.faceStarts.subarray(0, -1), (start, faceIndex) => {
    const name = mesh.faceNames?.[faceIndex] ?? '';
    while (ringStarts[ringIndex] < start) ringIndex++;
    const points = Array.from(mesh.cornerVertices.subarray(start, ringStarts[ringIndex + 1]), (vertex) =>
      vec3.fromArray(mesh.positions, vertex),
    );
    const hasHole = ringStarts[ringIndex + 1] < mesh.faceStarts[faceIndex + 1];
    const isTilted = points.some((point) => Math.abs(point[2] - points[0][2]) > 0.05 * vec3.distance(point, points[0]));
    if (/^[sw]/i.test(name) && (hasHole || isTilted)) {
      throw new InputError(`face ${name} ${hasHole ? 'has a hole' : 'is not parallel to the xy plane'}`, {
        at: { file: file.path },
        hint: hasHole ? 'Draw it as two faces.' : 'Draw the plan in the xy plane, with z = 0.',
      });
    }
    // Round to float32 precision to recover the decimals in the file.
    return { name, ring: points.map(([x, y]): Vec2 => [roundToSignificant(x, 7), roundToSignificant(y, 7)]) };
  });
}

/** Reads the steps and walls of a UniGrafix file by face name, or of an SVG file by id or label. */
export async function readPlan(file: InputFile, context: ReadContext): Promise<PlanFace[]> {
  const location = { file: file.path };
  if (!hasExtension(file.path, ...PLAN_EXTENSIONS))
    throw new InputError('unsupported plan format', { at: location, hint: 'Pass a .ug or an .svg file.' });
  const allFaces = hasExtension(file.path, '.svg') ? await readSvgFaces(file) : await readUnigrafixFaces(file, context);
  const faces = allFaces.filter((face) => isStep(face) || isWall(face));
  if (!faces.some(isStep)) {
    throw new InputError('the plan has no steps', {
      at: location,
      hint: 'Start the name or id of each step with s, and of each wall with w.',
    });
  }
  if (faces.length < allFaces.length)
    context.notice(
      `${file.path}: ignored ${allFaces.length - faces.length} of the faces, whose names start with neither s nor w.`,
    );
  return faces;
}

/** Serialises a plan as UniGrafix. */
export function writePlan(faces: readonly PlanFace[]): string {
  const lines = faces.map(({ name, ring }, face) => {
    const vertices = ring.map(([x, y], i) => `v v${face}_${i} ${Number(x.toFixed(6))} ${Number(y.toFixed(6))} 0;`);
    return `${vertices.join(' ')}\nf ${name.replace(/\W/g, '_')} (${ring.map((_, i) => `v${face}_${i}`).join(' ')});\n`;
  });
  return lines.join('');
}
