import { InputError, isInputError } from '../../base/errors.ts';
import { checkLimit, type MemoryBudget } from '../../base/limits.ts';
import { checkTriangleCount } from '../../geometry/mesh/create-mesh.ts';
import type { Texture } from '../../geometry/mesh/material.ts';
import { type Mesh, triangleCountOf } from '../../geometry/mesh/mesh.ts';
import { transformMesh } from '../../geometry/mesh/transform.ts';
import { AFFINE_SIZE, type Affine, getAffine, identityAffine, multiplyAffines } from '../../math/affine.ts';
import { poseFromAffine } from '../../math/decompose.ts';
import { sampler, type TimeFunction } from '../../math/keyframes.ts';
import type { Vec3 } from '../../math/vec3.ts';
import type { NodeExtension } from '../../scene/graph/extension.ts';
import type { GroupProps, NodeProps, SceneNode } from '../../scene/graph/node-types.ts';
import { group, light, shape } from '../../scene/graph/nodes.ts';
import { chainFromMatrix, nestGroups } from '../../scene/graph/transformed.ts';
import type { Interpreter } from './interpreter.ts';
import { type ColorDefinition, type Definition, HEAP_BYTES, type Instance, type Light } from './model.ts';
import { createMaterial, createShape } from './shapes.ts';
import { areSimilarities, composeTransforms, createLinks, createPoseLink } from './transforms.ts';

/** Converts definitions to scene nodes. Each definition is built once, and shared by its instances. */
export class NodeBuilder {
  /** Maps each instance's node back to the instance. */
  readonly instances = new Map<SceneNode, Instance>();
  private readonly interpreter: Interpreter;
  private readonly textures: readonly Texture[];
  private readonly memoryBudget: MemoryBudget;
  private shearedTriangles = 0;
  private readonly contents = new Map<Definition, SceneNode[]>();
  private readonly roles = new Map<Definition, NodeExtension>();
  private readonly materials = new Map<ColorDefinition, GroupProps['material']>();

  constructor(interpreter: Interpreter, textures: readonly Texture[], memoryBudget: MemoryBudget) {
    this.memoryBudget = memoryBudget;
    this.interpreter = interpreter;
    this.textures = textures;
  }

  /** Must be called in dependency order. */
  build(definition: Definition): SceneNode[] {
    const ownShape = createShape(definition, this.interpreter, this.textures.length > 0);
    const nodes = [...(ownShape ? [ownShape] : []), ...definition.lights.flatMap((source) => this.createLight(source))];
    let nodeCount = 0;
    for (const instance of definition.instances) {
      try {
        const node = this.buildInstance(instance);
        nodeCount += node.extent.nodeCount;
        checkLimit('nodes', nodeCount, 'the instance brings the total to # nodes', { hint: 'Nest fewer repeats.' });
        nodes.push(node);
      } catch (error) {
        throw isInputError(error) ? error.within(instance.getLocation()) : error;
      }
    }
    this.contents.set(definition, nodes);
    return nodes;
  }

  /**
   * An intensity of 1 lights a white face fully. glTF has no ambient light, so a light without a direction is omitted.
   */
  private createLight({ name, values: [intensity, ...direction] }: Light): SceneNode[] {
    if (direction.length === 0) return [];
    const position = this.interpreter.animate(direction, ([x, y, z]): Vec3 => [x, y, z]);
    return [
      light('sun', {
        name,
        position,
        target: [0, 0, 0],
        intensity: this.interpreter.animate([intensity], ([value]) => Math.PI * Math.max(0, value)),
      }),
    ];
  }

  private getRole({ definition }: Instance): NodeExtension {
    return this.roles.getOrInsertComputed(definition, () => ({ definition: definition.name }));
  }

  private getProps(instance: Instance): GroupProps {
    const { name, color } = instance;
    const material = color && this.materials.getOrInsertComputed(color, () => createMaterial(color, this.interpreter));
    const getOverride = this.interpreter.getMaterialOverride(instance);
    const role = instance.repeat ? undefined : this.getRole(instance);
    if (!getOverride) return { name, material, role };
    // Until a script overrides it, the instance keeps its own or its inherited colour.
    return {
      name,
      material,
      role,
      color: (t) => getOverride(t).color as Vec3,
      texture: (t) => this.textures[getOverride(t).texture],
    };
  }

  /** Bakes a shear into the vertices of a definition that is one static shape. Any other content needs nested nodes. */
  private bakeShear(content: readonly SceneNode[], matrix: Affine): SceneNode[] | undefined {
    const [onlyNode] = content;
    if (content.length !== 1 || onlyNode.kind !== 'shape' || 'kind' in onlyNode.geometry) return undefined;
    this.shearedTriangles += triangleCountOf(onlyNode.geometry as Mesh);
    checkTriangleCount(this.shearedTriangles);
    this.memoryBudget.add(HEAP_BYTES.mesh, () => ({}));
    return [shape(transformMesh(onlyNode.geometry as Mesh, matrix), onlyNode.props)];
  }

  private buildInstance(instance: Instance): SceneNode {
    const { interpreter } = this;
    const { transforms, repeat } = instance;
    const content = this.contents.get(instance.definition) ?? [];
    const createInstanceNode = (
      links: readonly NodeProps[],
      props: GroupProps,
      children: readonly SceneNode[],
    ): SceneNode => {
      // The name goes on the innermost node, whose world matrix is the whole transform.
      const innermost = group({ ...links.at(-1), ...props }, children);
      this.instances.set(innermost, instance);
      return links.length > 1 ? nestGroups(links.slice(0, -1), {}, innermost) : innermost;
    };
    const createStaticNode = (matrix: Affine, props: GroupProps): SceneNode => {
      const sheared = poseFromAffine(matrix) ? undefined : this.bakeShear(content, matrix);
      return sheared
        ? createInstanceNode([], props, sheared)
        : createInstanceNode(chainFromMatrix(matrix), props, content);
    };
    const localMatrix = composeTransforms(transforms, interpreter);
    const props = this.getProps(instance);
    const contentNodeCount = content.reduce((nodeCount, node) => nodeCount + node.extent.nodeCount, 0);
    /** Charges the memory of `copyCount` such nodes, excluding their shared content. */
    const chargeMemory = (node: SceneNode, copyCount = 1): SceneNode => {
      const bytesPerNode = node.extent.isAnimated ? HEAP_BYTES.animatedNode : HEAP_BYTES.node;
      const bytes = (node.extent.nodeCount - contentNodeCount) * bytesPerNode;
      this.memoryBudget.add(
        copyCount * bytes,
        instance.getLocation,
        'Group some instances in a definition, and repeat that.',
      );
      return node;
    };
    if (!repeat)
      return chargeMemory(
        typeof localMatrix === 'function'
          ? createInstanceNode(createLinks(transforms, interpreter), props, content)
          : createStaticNode(localMatrix, props),
      );

    const count = interpreter.evaluate(repeat.count, 0);
    if (interpreter.isAnimated(repeat.count) || !Number.isInteger(count) || count < 0) {
      throw new InputError(
        `an array's count ${interpreter.isAnimated(repeat.count) ? 'changes with time' : `is ${count}`}`,
        {
          hint: 'Use a constant, non-negative integer.',
        },
      );
    }
    checkLimit('nodes', count * (contentNodeCount + 1), 'the array makes # nodes', { hint: 'Lower its count.' });
    const step = composeTransforms(repeat.transforms, interpreter);
    const getPowers = createMatrixPowers(sampler(step), count);
    const firstElement =
      typeof localMatrix === 'function' || typeof step === 'function'
        ? createInstanceNode(createLinks(transforms, interpreter), {}, content)
        : undefined;
    const createElement = (i: number): SceneNode => {
      const elementProps = {
        name: `${instance.name || instance.definition.name}-${i + 1}`,
        role: this.getRole(instance),
      };
      const getPower = (t: number): Affine => getAffine(getPowers(t), i);
      if (!firstElement) return createStaticNode(multiplyAffines(getPower(0), localMatrix as Affine), elementProps);
      if (typeof step !== 'function') return nestGroups(chainFromMatrix(getPower(0)), elementProps, firstElement);
      return nestGroups(
        areSimilarities(repeat.transforms) ? [createPoseLink(getPower)] : chainFromMatrix(getPower),
        elementProps,
        firstElement,
      );
    };
    // The second element is the first that includes the step transform.
    if (count > 1) chargeMemory(createElement(1), count);
    const elements = Array.from({ length: count }, (_, i) => createElement(i));
    return createInstanceNode([], props, elements);
  }
}

/** The first `count` powers of a matrix, concatenated, and cached while the matrix is unchanged. */
function createMatrixPowers(getMatrix: TimeFunction<Affine>, count: number): TimeFunction<Float64Array> {
  const powers = new Float64Array(AFFINE_SIZE * count);
  let cachedMatrix = identityAffine().fill(NaN);
  return (t) => {
    const matrix = getMatrix(t);
    if (matrix.every((value, i) => value === cachedMatrix[i])) return powers;
    cachedMatrix = matrix;
    for (let i = 0, power = identityAffine(); i < count; i++, power = multiplyAffines(matrix, power))
      powers.set(power, AFFINE_SIZE * i);
    return powers;
  };
}
