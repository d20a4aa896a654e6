import { faceCountOf, vertexCountOf } from '../../geometry/mesh/mesh.ts';
import type { Color } from '../../math/color.ts';
import { getLastKeyTime, isAnimated } from '../../math/keyframes.ts';
import { deforming } from '../../scene/graph/geometry.ts';
import { shape } from '../../scene/graph/nodes.ts';
import { scene } from '../../scene/graph/scene.ts';
import { defineGenerator } from '../../scene/params/generator.ts';
import { choice, integer, list, toggle } from '../../scene/params/params.ts';
import { contourParam, createContour } from './contour.ts';
import { CAPS, LoftSurface } from './loft-surface.ts';
import { VASE } from './vase.ts';

export type { PlanePoint } from './plane.ts';

/** Generates a smooth surface through contours on horizontal planes. */
export const loft = defineGenerator({
  summary: 'A smooth, closed surface lofted through outlines on parallel planes.',
  params: {
    contours: list(contourParam, {
      default: VASE,
      min: 2,
      max: 500,
      doc: 'The outlines, in the order that the surface passes through them.',
    }),
    caps: choice(CAPS, { doc: 'How the two ends are closed.' }),
    segments: integer({
      evolves: false,
      default: 96,
      min: 3,
      max: 2048,
      doc: 'The approximate number of faces around the surface.',
    }),
    rows: integer({ evolves: false, default: 12, min: 1, max: 256, doc: 'The number of faces between two contours.' }),
    net: toggle({ default: false, doc: 'Show the control net.' }),
  },
  build({ contours, net, ...options }, { duration: requestedDuration, notice }) {
    const skin = new LoftSurface(
      contours.map((values, i) => createContour(values, i, notice)),
      options,
    );
    const firstColor = contours.find(({ color }) => color !== undefined)?.color;
    const colors: Color[] = [];
    if (firstColor !== undefined) for (const { color } of contours) colors.push(color ?? colors.at(-1) ?? firstColor);
    const mesh = skin.buildMesh(firstColor === undefined ? undefined : colors);
    const animatedValues = contours
      .flatMap(({ height, scale, points }) => [height, scale, points] as unknown[])
      .filter(isAnimated);
    const duration = getLastKeyTime(animatedValues, requestedDuration);
    const finalPositions = new Float32Array(mesh.positions.length);
    skin.writePositions(finalPositions, duration);
    const loops = duration > 0 && finalPositions.every((value, i) => Math.abs(value - mesh.positions[i]) < 1e-6);
    const surface =
      animatedValues.length > 0 ? deforming(mesh, (positions, t) => skin.writePositions(positions, t)) : mesh;
    const controlNet = net && skin.createControlNet(0);
    const lines =
      controlNet &&
      (animatedValues.length > 0
        ? deforming(controlNet, (positions, t) => positions.set(skin.createControlNet(t).positions))
        : controlNet);
    const report = { contours: contours.length, faces: faceCountOf(mesh), vertices: vertexCountOf(mesh) };
    return scene({ duration, loops, report }, [
      shape(surface, { name: 'loft', roughness: 0.25, doubleSided: options.caps === 'none' }),
      lines && shape(lines, { name: 'net', color: '#1d2433' }),
    ]);
  },
});

export default loft;
