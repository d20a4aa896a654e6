import type { Document, Mesh as GltfMesh, Node } from '@gltf-transform/core';
import type { InstancedMesh, Light } from '@gltf-transform/extensions';
import { InputError, isInputError } from '../../../base/errors.ts';
import { getStem, type InputFile, type ReadContext } from '../../../base/files.ts';
import { checkLimit } from '../../../base/limits.ts';
import { checkMesh } from '../../../geometry/mesh/create-mesh.ts';
import { toSrgb } from '../../../math/color.ts';
import type { Quat } from '../../../math/quaternion.ts';
import { RADIANS_PER_DEGREE } from '../../../math/scalar.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import * as vec3 from '../../../math/vec3.ts';
import { deforming, type Geometry, type VertexFunction } from '../../../scene/graph/geometry.ts';
import type { JsonRecord } from '../../../scene/graph/json.ts';
import type { NodeProps, Scene, SceneNode } from '../../../scene/graph/node-types.ts';
import { camera, copies, group, light, shape } from '../../../scene/graph/nodes.ts';
import { scene } from '../../../scene/graph/scene.ts';
import type { ModelContext } from '../../models.ts';
import { LIGHTS_EXTENSION } from '../constants.ts';
import { MaterialReader } from './materials.ts';
import { type ImportedMesh, readFloats, readMesh } from './meshes.ts';
import { createInvalidGltfError, openGltf } from './open.ts';
import { readTracks, type Tracks } from './tracks.ts';

function readCameraAndLight(node: Node): SceneNode[] {
  const gltfCamera = node.getCamera();
  const gltfLight = node.getExtension<Light>(LIGHTS_EXTENSION);
  const nodes: SceneNode[] = [];
  if (gltfCamera)
    nodes.push(
      camera(
        gltfCamera.getType() === 'orthographic'
          ? { height: 2 * gltfCamera.getYMag() }
          : { fov: gltfCamera.getYFov() / RADIANS_PER_DEGREE },
      ),
    );
  if (!gltfLight) return nodes;
  const type = gltfLight.getType();
  const outerAngle = gltfLight.getOuterConeAngle();
  const cone = {
    angle: Math.min(90, outerAngle / RADIANS_PER_DEGREE),
    softness: 1 - gltfLight.getInnerConeAngle() / outerAngle,
  };
  return [
    ...nodes,
    light(type === 'directional' ? 'sun' : type, {
      color: toSrgb(gltfLight.getColor()),
      intensity: gltfLight.getIntensity(),
      range: gltfLight.getRange() ?? undefined,
      ...cone,
    }),
  ];
}

function readInstances(geometry: Geometry, instancing: InstancedMesh): SceneNode {
  const [positions, rotations, scales] = ['TRANSLATION', 'ROTATION', 'SCALE'].map((name) => {
    const accessor = instancing.getAttribute(name);
    return accessor && readFloats(accessor);
  });
  return copies(geometry, { count: instancing.listAttributes()[0]?.getCount() ?? 0 }, (pose, i) => {
    if (positions) pose.position(...vec3.fromArray(positions, i));
    if (rotations) pose.quaternion(rotations[4 * i], rotations[4 * i + 1], rotations[4 * i + 2], rotations[4 * i + 3]);
    if (scales) pose.scale(...vec3.fromArray(scales, i));
  });
}

class SceneReader {
  private readonly tracks: ReadonlyMap<Node, Tracks>;
  private readonly materials: MaterialReader;
  private readonly meshes = new Map<GltfMesh, ImportedMesh>();
  private readonly sceneNodes = new Map<Node, SceneNode>();

  constructor(tracks: ReadonlyMap<Node, Tracks>, context: ReadContext) {
    this.tracks = tracks;
    this.materials = new MaterialReader(context);
  }

  /** glTF positions a skinned mesh by its joints alone, so skinned shapes become roots, after the node tree. */
  read(roots: readonly Node[]): SceneNode[] {
    const tree = roots.map((root) => this.readNode(root, 1));
    const skinned = [...this.sceneNodes.keys()].flatMap((node) => {
      const skin = node.getSkin();
      const geometry = node.getSkin() && this.readGeometry(node);
      if (!skin || !geometry) return [];
      const joints = skin.listJoints().map((joint) => this.sceneNodes.get(joint) ?? group([]));
      const matrices = skin.getInverseBindMatrices();
      const inverseBinds = matrices
        ? readFloats(matrices)
        : Float32Array.from({ length: 16 * joints.length }, (_, i) => Number((i % 16) % 5 === 0));
      return [shape(geometry, { name: node.getName(), skin: { joints, inverseBinds } })];
    });
    return [...tree, ...skinned];
  }

  private readGeometry(node: Node): Geometry | undefined {
    const source = node.getMesh();
    if (!source) return undefined;
    const { mesh, positionTargets, normalTargets } = this.meshes.getOrInsertComputed(source, () => {
      const imported = readMesh(source, this.materials);
      checkMesh(imported.mesh, { item: `mesh ${source.getName() || this.meshes.size}` });
      return imported;
    });
    const weights = node.getWeights().length > 0 ? node.getWeights() : source.getWeights();
    const getWeights = this.tracks.get(node)?.weights ?? (weights.some(Boolean) ? (): number[] => weights : undefined);
    if (!getWeights || positionTargets.length === 0) return mesh;
    const createBlender =
      (targets: readonly Float32Array[]): VertexFunction =>
      (values, t) => {
        for (const [target, weight] of getWeights(t).slice(0, targets.length).entries()) {
          for (let i = 0; weight !== 0 && i < values.length; i++) values[i] += weight * targets[target][i];
        }
      };
    return deforming(mesh, {
      positions: createBlender(positionTargets),
      normals: normalTargets && createBlender(normalTargets),
    });
  }

  private readNode(node: Node, depth: number): SceneNode {
    checkLimit('nesting', depth, 'nodes are nested # deep', { hint: 'Check that no node is its own ancestor.' });
    const { translation, rotation, scale } = this.tracks.get(node) ?? {};
    const extras = node.getExtras() as JsonRecord;
    const props: NodeProps = {
      name: node.getName(),
      position: (translation ?? node.getTranslation()) as unknown as Vec3,
      // A matrix with zero scale has no rotation.
      rotation: (rotation ??
        (node.getRotation().every(Number.isFinite) ? node.getRotation() : undefined)) as unknown as Quat,
      scale: (scale ?? node.getScale()) as unknown as Vec3,
      metadata: Object.keys(extras).length > 0 ? extras : undefined,
    };
    const children = [
      ...node.listChildren().map((child) => this.readNode(child, depth + 1)),
      ...readCameraAndLight(node),
    ];
    const geometry = node.getSkin() ? undefined : this.readGeometry(node);
    const instancing = node.getExtension<InstancedMesh>('EXT_mesh_gpu_instancing');
    const sceneNode =
      geometry && !instancing
        ? shape(geometry, props, children)
        : group(props, [geometry && instancing && readInstances(geometry, instancing), children]);
    this.sceneNodes.set(node, sceneNode);
    return sceneNode;
  }
}

function readScene(document: Document, name: string, context: ModelContext): Scene {
  const root = document.getRoot();
  const source = root.getDefaultScene() ?? root.listScenes()[0];
  const { tracks, duration } = readTracks(root, context);
  const nodes = new SceneReader(tracks, context).read(
    source?.listChildren() ?? root.listNodes().filter((node) => !node.getParentNode()),
  );
  if (nodes.length === 0) throw new InputError('the file has no nodes', { hint: 'Export a scene with a mesh in it.' });
  return scene({ name, duration, loops: source?.getExtras().loops === true }, nodes);
}

/** Reads .gltf or .glb with its materials, lights, cameras, node animation, morphs and skins. */
export async function readGltf(file: InputFile, context: ModelContext): Promise<Scene> {
  try {
    return readScene(await openGltf(file, context), getStem(file.path), context);
  } catch (error) {
    throw isInputError(error) ? error.within({ file: file.path }) : createInvalidGltfError(error, file.path);
  }
}
