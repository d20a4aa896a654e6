import type { InputFile } from '../../base/files.ts';
import { textureFromPixels } from '../../formats/image.ts';
import { writePfm } from '../../formats/pfm.ts';
import { createSkirtMesh, createTerrainMesh } from '../../geometry/heightfield/terrain-mesh.ts';
import { vertexCountOf } from '../../geometry/mesh/mesh.ts';
import { keys } from '../../math/keyframes.ts';
import { type Quat, quatFromDirection, toAxisAngle } from '../../math/quaternion.ts';
import { getUnitCirclePoint, quantile } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { JsonRecord } from '../../scene/graph/json.ts';
import type { Scene } from '../../scene/graph/node-types.ts';
import { camera, group, shape } from '../../scene/graph/nodes.ts';
import { scene } from '../../scene/graph/scene.ts';
import { type AerialDemo, TERRAIN_SIZE } from './aerial-demo.ts';
import { computeFov, getRayDirection, type Pinhole, type TiePoint, triangulate } from './cameras.ts';
import type { ImageSize } from './images.ts';
import { createFrustumNode, createPhotoMaterial, createPointNodes } from './nodes.ts';
import type { Reconstruction } from './reconstruct.ts';
import type { EstimatedPose } from './sparse/pose.ts';

/** The amplitude of the camera sway, as a fraction of the distance to the surface. */
const SWAY_FRACTION = 0.1;

export function createPoseReport(
  { rotation, direction, focal, inliers, misfit }: EstimatedPose,
  size: ImageSize,
): JsonRecord {
  const { axis, angle } = toAxisAngle(rotation);
  return { inliers: inliers.length, misfit, fov: computeFov(focal, size), turn: angle, axis, direction };
}

export function createPointsReport([left, right]: readonly Pinhole[], ties: readonly TiePoint[]): JsonRecord {
  const results = ties.map((tie) => triangulate(left, right, tie));
  return {
    behind: results.filter(({ behind }) => behind).length,
    points: results.map(({ position, residual, behind }) => ({ position: position ?? null, residual, behind })),
  };
}

export function createPointsScene(cameras: readonly Pinhole[], ties: readonly TiePoint[], report: JsonRecord): Scene {
  const results = ties.map((tie) => triangulate(cameras[0], cameras[1], tie));
  return scene({ report: { ...report, ...createPointsReport(cameras, ties) } }, createPointNodes(cameras, results));
}

function createOutputs({ disparity, shots }: Reconstruction): Scene['outputs'] {
  return {
    '.pfm': (): Uint8Array => writePfm(disparity),
    '.rectified.png': (): InputFile[] =>
      shots.map(({ picture }, i) => ({ path: i ? '-right' : '-left', bytes: textureFromPixels(picture).bytes })),
  };
}

/**
 * The surface, with a camera that sways around the left viewpoint. From far to the side, most of the surface would be
 * holes.
 */
export function createSurfaceScene(reconstruction: Reconstruction, report: JsonRecord, duration = 4): Scene {
  const { mesh, shots, agreement, offset } = reconstruction;
  const [{ camera: left, picture }] = shots;
  const centerRay = getRayDirection(left, picture.width / 2, picture.height / 2);
  const depths = new Float32Array(vertexCountOf(mesh)).map((_, i) =>
    vec3.distance(vec3.fromArray(mesh.positions, i), left.position),
  );
  const targetDistance = quantile(depths.sort(), 0.4);
  const target = vec3.add(left.position, vec3.scale(vec3.normalize(centerRay), targetDistance));
  const position = (t: number): Vec3 => {
    const [cosine, sine] = getUnitCirclePoint((360 * t) / (duration || 1));
    const swayOffset = vec3.add(
      vec3.scale(vec3.normalize(left.across), SWAY_FRACTION * cosine),
      vec3.scale(vec3.normalize(left.down), -0.4 * SWAY_FRACTION * sine),
    );
    return vec3.add(left.position, vec3.scale(swayOffset, targetDistance));
  };
  const rotation = (t: number): Quat =>
    quatFromDirection(vec3.subtract(position(t), target), vec3.scale(left.down, -1));
  return scene(
    { duration, loops: true, outputs: createOutputs(reconstruction), report: { agreement, offset, ...report } },
    [
      shape(mesh, { name: 'surface', material: createPhotoMaterial(picture) }),
      camera({
        name: 'sway',
        position,
        rotation,
        fov: 1.15 * computeFov(vec3.length(centerRay) / vec3.length(left.down), picture),
      }),
    ],
  );
}

/** The terrain under its two cameras, and beside it the left image, which rises into the reconstructed terrain. */
export function createDemoScene({ terrain, shots, reconstruction, errors }: AerialDemo, duration = 4): Scene {
  const report = {
    agreement: reconstruction.agreement,
    medianError: errors.median,
    rmsError: errors.rms,
    size: TERRAIN_SIZE,
  };
  const scaleTrack = keys<Vec3>({ [0.1 * duration]: [1, 0.01, 1], [0.8 * duration]: [1, 1, 1] }, 'smooth');
  return scene({ duration, outputs: createOutputs(reconstruction), report }, [
    group({ name: 'original', position: [-0.58 * TERRAIN_SIZE, 0, 0] }, [
      shape(createTerrainMesh(terrain), { name: 'land', roughness: 0.95 }),
      shape(createSkirtMesh(terrain, -0.03 * TERRAIN_SIZE), { name: 'sides', color: '#5a4636', roughness: 1 }),
      createFrustumNode(shots[0], 'left-camera', 2.3),
      createFrustumNode(shots[1], 'right-camera', 2.3),
    ]),
    shape(reconstruction.mesh, {
      name: 'rebuilt',
      position: [0.58 * TERRAIN_SIZE, 0, 0],
      scale: scaleTrack,
      material: createPhotoMaterial(reconstruction.shots[0].picture),
    }),
  ]);
}
