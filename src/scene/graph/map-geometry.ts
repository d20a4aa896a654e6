import type { Geometry } from './geometry.ts';
import type { MaterialProps, Scene, SceneNode } from './node-types.ts';

/**
 * Returns a scene with the same nodes and animation, and each geometry replaced. `transform` is called once per
 * distinct geometry. `material` overrides every shape's material.
 */
export function mapGeometry(
  source: Scene,
  transform: (geometry: Geometry) => Geometry,
  material: MaterialProps = {},
): Scene {
  const nodes = new Map<SceneNode, SceneNode>();
  const geometries = new Map<Geometry, Geometry>();
  const mapNode = (node: SceneNode): SceneNode =>
    nodes.getOrInsertComputed(node, () => {
      const children = node.children.map(mapNode);
      if (node.kind !== 'shape' && node.kind !== 'copies') return { ...node, children };
      const geometry = geometries.getOrInsertComputed(node.geometry, () => transform(node.geometry));
      const skin = node.kind === 'shape' &&
        node.props.skin && { skin: { ...node.props.skin, joints: node.props.skin.joints.map(mapNode) } };
      return { ...node, children, geometry, props: { ...node.props, ...material, ...skin } } as SceneNode;
    });
  return mapNode(source) as Scene;
}
