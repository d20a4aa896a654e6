import { faceCountOf, isMesh, vertexCountOf } from '../../geometry/mesh/mesh.ts';
import type { Refiner } from '../../geometry/subdivision/refiner.ts';
import { SCHEMES, type Scheme } from '../../geometry/subdivision/schemes.ts';
import { deforming, type Geometry, remeshed } from '../../scene/graph/geometry.ts';
import { mapGeometry } from '../../scene/graph/map-geometry.ts';
import type { Scene } from '../../scene/graph/node-types.ts';
import { shape } from '../../scene/graph/nodes.ts';
import { scene } from '../../scene/graph/scene.ts';
import { defineGenerator } from '../../scene/params/generator.ts';
import { sceneInput } from '../../scene/params/inputs.ts';
import { choice, integer, number, optional, toggle } from '../../scene/params/params.ts';
import { toMesh } from '../../scene/runtime/snapshot.ts';
import { subdivideAnimated } from './animated-cage.ts';
import { createCoralCage } from './coral.ts';
import { createRevealScene, createWireframe, WIREFRAME_COLOR } from './reveal.ts';

export { BezierSurface, type SurfacePoint } from '../../geometry/subdivision/bezier-surface.ts';
export type { CreaseOptions } from '../../geometry/subdivision/cage.ts';
export { type Refiner, refine, type SubdivideOptions, subdivideMesh } from '../../geometry/subdivision/refiner.ts';
export type { Scheme } from '../../geometry/subdivision/schemes.ts';

/** The edges of a scene as lines, with the same animation. */
function createSceneWireframe(source: Scene): Scene {
  const toWireframe = (geometry: Geometry): Geometry => {
    if (isMesh(geometry)) return createWireframe(geometry);
    return geometry.kind === 'remeshed'
      ? remeshed((t) => createWireframe(geometry.meshAt(t)))
      : deforming(createWireframe(geometry.mesh), { positions: geometry.positions });
  };
  return mapGeometry(source, toWireframe, { color: WIREFRAME_COLOR });
}

/** Generates a subdivision surface from a control cage, by one of six schemes. An animated cage keeps its animation. */
export const subdivide = defineGenerator({
  summary: 'A subdivision surface from a coarse cage, by Catmull-Clark, Loop or four other schemes.',
  params: {
    mesh: optional(sceneInput({ default: 'cube', doc: 'The control cage, which may be animated. Default: a coral.' })),
    scheme: choice(Object.keys(SCHEMES) as Scheme[], { doc: 'The subdivision scheme.' }),
    levels: integer({ default: 3, min: 0, max: 16, doc: 'The number of subdivision levels.' }),
    limit: toggle({ default: false, doc: 'Put the vertices on the limit surface, with its normals.' }),
    creaseAngle: optional(
      number({
        default: 45,
        min: 0,
        max: 180,
        unit: 'degrees',
        doc: 'Crease every edge with a larger dihedral angle.',
      }),
    ),
    sharpness: number({
      default: 10,
      min: 0,
      max: 10,
      doc: 'The number of levels for which those creases stay sharp. 10 is infinite.',
    }),
    boundary: optional(
      choice(['edges', 'edges-and-corners', 'none'], {
        doc: 'The boundary interpolation rule. Default: that of the file, else edges.',
      }),
    ),
    chaikin: optional(
      toggle({ default: true, doc: 'Smooth the sharpness along a crease. Default: that of the file, else false.' }),
    ),
    reveal: toggle({ default: false, doc: 'Animate from the cage through each level.' }),
    net: toggle({ default: false, doc: 'Show the cage as a wireframe around the result.' }),
  },
  build({ mesh, reveal: isRevealed, net, ...options }, { duration, notice }) {
    const props = mesh ? {} : { name: 'coral', roughness: 0.3 };
    const source = mesh ?? scene([shape(createCoralCage(), props)]);
    const refiners: Refiner[] = [];
    const subdivided = mapGeometry(source, (cage) => {
      const { geometry, refiner } = subdivideAnimated(cage, options);
      const hasTags = (isMesh(cage) ? cage : refiner.cage).creases?.edgeSharpness.some(Boolean);
      if (hasTags && !SCHEMES[options.scheme].hasCreases)
        notice(`${options.scheme} has no creases, so the cage's are not kept`);
      refiners.push(refiner);
      return geometry;
    });
    const sumOverRefiners = (getCount: (refiner: Refiner) => number): number =>
      refiners.reduce((sum, refiner) => sum + getCount(refiner), 0);
    const report = {
      cageFaces: sumOverRefiners(({ cage }) => faceCountOf(cage)),
      faces: sumOverRefiners((refiner) => faceCountOf(refiner.mesh)),
      vertices: sumOverRefiners((refiner) => vertexCountOf(refiner.mesh)),
      nonManifoldEdges: sumOverRefiners((refiner) => refiner.nonManifoldEdges),
    };
    const content = isRevealed ? createRevealScene(toMesh(source), options, duration, props) : subdivided;
    const wireframe = net && createSceneWireframe(isRevealed ? scene([toMesh(source)]) : source);
    return scene(
      { name: source.props.name, duration: content.duration, loops: content.loops, markers: content.markers, report },
      [content, wireframe],
    );
  },
});

export default subdivide;
