import type { TextureWrap } from '../../geometry/mesh/material.ts';
import type { Raycaster } from '../../geometry/spatial/bvh-raycaster.ts';
import { AFFINE_SIZE } from '../../math/affine.ts';
import { linearFromSrgb } from '../../math/color.ts';
import type { RenderMaterial } from '../frame-delta.ts';
import type { TextureImage, TraceScene } from './scene-cache.ts';

const SRGB_TO_LINEAR = Float32Array.from({ length: 256 }, (_, byte) => linearFromSrgb(byte / 255));
const BYTE_TO_UNIT = Float32Array.from({ length: 256 }, (_, byte) => byte / 255);

function wrapTexel(texel: number, stride: number, wrap: TextureWrap | undefined): number {
  if (texel >= 0 && texel < stride) return texel;
  if (wrap === 'clamp') return texel < 0 ? 0 : stride - 1;
  const periodic = ((texel % (2 * stride)) + 2 * stride) % (2 * stride);
  return periodic < stride ? periodic : wrap === 'mirror' ? 2 * stride - 1 - periodic : periodic - stride;
}

/**
 * Writes a bilinear RGBA sample. `decodeTable` maps each colour byte to its value; without it only alpha is sampled.
 */
function sampleTexture(
  out: Float64Array,
  { width, height, data, wrap, pixelated }: TextureImage,
  u: number,
  v: number,
  decodeTable: Float32Array | undefined,
): void {
  const x = pixelated ? Math.floor(u * width) : u * width - 0.5;
  const y = pixelated ? Math.floor(v * height) : v * height - 0.5;
  const left = Math.floor(x);
  const top = Math.floor(y);
  out[0] = out[1] = out[2] = out[3] = 0;
  for (let corner = 0; corner < 4; corner++) {
    const weight = (corner & 1 ? x - left : 1 - x + left) * (corner & 2 ? y - top : 1 - y + top);
    const offset =
      4 *
      (wrapTexel(left + (corner & 1), width, wrap?.[0]) + width * wrapTexel(top + (corner >> 1), height, wrap?.[1]));
    for (let channel = 0; decodeTable && channel < 3; channel++)
      out[channel] += weight * decodeTable[data[offset + channel]];
    out[3] += weight * BYTE_TO_UNIT[data[offset + 3]];
  }
}

function normalizeInPlace(vector: Float64Array): void {
  const inverseLength = 1 / (Math.sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]) || 1);
  for (let axis = 0; axis < 3; axis++) vector[axis] *= inverseLength;
}

/** The geometry and material at a hit, in world space. `loadHit` overwrites its fields. */
export class SurfaceInteraction {
  readonly point = new Float64Array(3);
  /** The origin of secondary rays: offset from the face, onto the smooth surface that the vertex normals imply. */
  readonly rayOrigin = new Float64Array(3);
  /** The shading and geometric normals, of unit length, on the side of the incoming ray. */
  readonly normal = new Float64Array(3);
  readonly faceNormal = new Float64Array(3);
  /** The negated ray direction. */
  readonly viewDirection = new Float64Array(3);
  readonly color = new Float64Array(3);
  readonly emitted = new Float64Array(3);
  /** Roughness, metalness, ambient occlusion from a texture, and opacity. */
  readonly materialFactors = new Float64Array(4);
  isUnlit = false;
  private readonly scene: TraceScene;
  private readonly texel = new Float64Array(4);
  private readonly scratch = new Float64Array(3);

  constructor(scene: TraceScene) {
    this.scene = scene;
  }

  getMaterial({ instance, triangle }: Raycaster): RenderMaterial {
    const { materials } = this.scene.instances[instance];
    return materials[this.scene.meshBvhs[instance].materialSlots[triangle]] ?? materials[0];
  }

  getOpacity(raycaster: Raycaster, material: RenderMaterial): number {
    if (material.alpha === 'opaque') return 1;
    const opacity = material.opacity * (this.fetchTexel(raycaster, material.texture, undefined) ? this.texel[3] : 1);
    return material.alpha === 'blend' ? opacity : opacity >= material.alpha ? 1 : 0;
  }

  /** The distance from a hit to the nearest edge of its triangle, in metres. */
  getEdgeDistance({ instance, triangle, hit }: Raycaster): number {
    const { triangles } = this.scene.bottomLevels[instance];
    const m = this.scene.instances[instance].worldFromMesh;
    const edgeLengths = this.scratch;
    for (let side = 0; side < 3; side++) {
      const a = 9 * triangle + 3 * ((side + 1) % 3);
      const b = 9 * triangle + 3 * ((side + 2) % 3);
      let lengthSquared = 0;
      for (let axis = 0; axis < 3; axis++)
        lengthSquared +=
          (m[axis] * (triangles[b] - triangles[a]) +
            m[axis + 3] * (triangles[b + 1] - triangles[a + 1]) +
            m[axis + 6] * (triangles[b + 2] - triangles[a + 2])) **
          2;
      edgeLengths[side] = Math.sqrt(lengthSquared);
    }
    const semiperimeter = (edgeLengths[0] + edgeLengths[1] + edgeLengths[2]) / 2;
    const twiceArea =
      2 *
      Math.sqrt(
        Math.max(
          0,
          semiperimeter *
            (semiperimeter - edgeLengths[0]) *
            (semiperimeter - edgeLengths[1]) *
            (semiperimeter - edgeLengths[2]),
        ),
      );
    return (
      twiceArea * Math.min((1 - hit[1] - hit[2]) / edgeLengths[0], hit[1] / edgeLengths[1], hit[2] / edgeLengths[2])
    );
  }

  /** `rayOffset` is the distance of `rayOrigin` from the face. */
  loadHit(raycaster: Raycaster, rayOffset: number, isFlat: boolean): void {
    const { ray, hit, instance } = raycaster;
    const { color, emitted, materialFactors, texel } = this;
    const { tint, tintReplacesColor, isUnlit = false, mesh } = this.scene.instances[instance];
    const material = this.getMaterial(raycaster);
    this.isUnlit = isUnlit;
    for (let axis = 0; axis < 3; axis++) {
      this.point[axis] = ray[axis] + hit[0] * ray[axis + 3];
      this.viewDirection[axis] = -ray[axis + 3];
      color[axis] =
        tint[axis] *
        (tintReplacesColor ? 1 : material.color[axis]) *
        (mesh.colors ? this.interpolateAttribute(raycaster, mesh.colors, 3, axis) : 1);
      emitted[axis] = material.emissive[axis];
    }
    materialFactors[0] = material.roughness;
    materialFactors[1] = material.metalness;
    materialFactors[2] = 1;
    materialFactors[3] = material.alpha === 'blend' ? this.getOpacity(raycaster, material) : 1;
    this.loadNormals(raycaster, rayOffset, isFlat);
    if (!mesh.uvs) return;
    if (this.fetchTexel(raycaster, material.texture, SRGB_TO_LINEAR)) for (let i = 0; i < 3; i++) color[i] *= texel[i];
    if (this.fetchTexel(raycaster, material.emissiveTexture, SRGB_TO_LINEAR))
      for (let i = 0; i < 3; i++) emitted[i] *= texel[i];
    if (this.fetchTexel(raycaster, material.metalRoughnessTexture, BYTE_TO_UNIT))
      for (let i = 0; i < 2; i++) materialFactors[i] *= texel[i + 1];
    if (this.fetchTexel(raycaster, material.occlusionTexture, BYTE_TO_UNIT)) materialFactors[2] = texel[0];
    if (this.fetchTexel(raycaster, material.normalTexture, BYTE_TO_UNIT)) this.applyNormalMap(raycaster, mesh.uvs);
  }

  private interpolateAttribute(
    { instance, triangle, hit }: Raycaster,
    values: Float32Array,
    stride: number,
    component: number,
  ): number {
    const { vertices } = this.scene.meshBvhs[instance];
    const first = values[stride * vertices[3 * triangle] + component];
    return (
      first +
      hit[1] * (values[stride * vertices[3 * triangle + 1] + component] - first) +
      hit[2] * (values[stride * vertices[3 * triangle + 2] + component] - first)
    );
  }

  /** Samples a texture into `texel`. Returns false if the image or the UVs are missing. */
  private fetchTexel(raycaster: Raycaster, id: number | undefined, decodeTable: Float32Array | undefined): boolean {
    if (id === undefined) return false;
    const { uvs } = this.scene.instances[raycaster.instance].mesh;
    const image = this.scene.images.get(id);
    if (!uvs || !image) return false;
    sampleTexture(
      this.texel,
      image,
      this.interpolateAttribute(raycaster, uvs, 2, 0),
      this.interpolateAttribute(raycaster, uvs, 2, 1),
      decodeTable,
    );
    return true;
  }

  private writeNormal(out: Float64Array, instance: number, x: number, y: number, z: number): void {
    const m = this.scene.meshFromWorld;
    for (let axis = 0, offset = AFFINE_SIZE * instance; axis < 3; axis++, offset += 3)
      out[axis] = m[offset] * x + m[offset + 1] * y + m[offset + 2] * z;
    normalizeInPlace(out);
  }

  private loadNormals(raycaster: Raycaster, rayOffset: number, isFlat: boolean): void {
    const { instance, triangle, hit } = raycaster;
    const { mesh, vertices, bvh } = this.scene.meshBvhs[instance];
    const { normal, faceNormal, rayOrigin, point } = this;
    const triangles = bvh.triangles;
    const offset = 9 * triangle;
    const sign = raycaster.isFrontFace ? 1 : -1;
    const ux = triangles[offset + 3] - triangles[offset];
    const uy = triangles[offset + 4] - triangles[offset + 1];
    const uz = triangles[offset + 5] - triangles[offset + 2];
    const vx = triangles[offset + 6] - triangles[offset];
    const vy = triangles[offset + 7] - triangles[offset + 1];
    const vz = triangles[offset + 8] - triangles[offset + 2];
    this.writeNormal(
      faceNormal,
      instance,
      sign * (uy * vz - uz * vy),
      sign * (uz * vx - ux * vz),
      sign * (ux * vy - uy * vx),
    );
    let terminatorOffset = 0;
    const normals = isFlat ? undefined : mesh.normals;
    if (normals) {
      this.writeNormal(
        normal,
        instance,
        sign * this.interpolateAttribute(raycaster, normals, 3, 0),
        sign * this.interpolateAttribute(raycaster, normals, 3, 1),
        sign * this.interpolateAttribute(raycaster, normals, 3, 2),
      );
      // Hanika, "Hacking the Shadow Terminator" (2021): offset to the vertex tangent planes to avoid faceted
      // self-shadowing.
      for (let corner = 0; corner < 3; corner++) {
        const i = 3 * vertices[3 * triangle + corner];
        const a = hit[1] - (corner === 1 ? 1 : 0);
        const b = hit[2] - (corner === 2 ? 1 : 0);
        const depth =
          -sign *
          (normals[i] * (a * ux + b * vx) + normals[i + 1] * (a * uy + b * vy) + normals[i + 2] * (a * uz + b * vz));
        if (depth > 0) terminatorOffset += depth * (corner === 0 ? 1 - hit[1] - hit[2] : hit[corner]);
      }
      const m = this.scene.instances[instance].worldFromMesh;
      terminatorOffset *= Math.sqrt(m[0] * m[0] + m[1] * m[1] + m[2] * m[2]) / 2;
    } else for (let axis = 0; axis < 3; axis++) normal[axis] = faceNormal[axis];
    for (let axis = 0; axis < 3; axis++)
      rayOrigin[axis] = point[axis] + (rayOffset + terminatorOffset) * faceNormal[axis];
  }

  /** Perturbs the normal by the `texel` of a normal map, whose green channel points along -v. */
  private applyNormalMap({ instance, triangle, isFrontFace }: Raycaster, uvs: Float32Array): void {
    const { vertices, bvh } = this.scene.meshBvhs[instance];
    const { normal, texel, scratch: tangent } = this;
    const m = this.scene.instances[instance].worldFromMesh;
    const triangles = bvh.triangles;
    const offset = 9 * triangle;
    const first = 2 * vertices[3 * triangle];
    const second = 2 * vertices[3 * triangle + 1];
    const third = 2 * vertices[3 * triangle + 2];
    const area =
      (uvs[second] - uvs[first]) * (uvs[third + 1] - uvs[first + 1]) -
      (uvs[third] - uvs[first]) * (uvs[second + 1] - uvs[first + 1]);
    for (let axis = 0; axis < 3; axis++) normal[axis] *= 2 * texel[2] - 1;
    for (let n = 0; n < 2; n++) {
      // The tangent along +u, and then the bitangent along -v.
      const a = uvs[third + 1 - n] - uvs[first + 1 - n];
      const b = uvs[first + 1 - n] - uvs[second + 1 - n];
      tangent.fill(0);
      for (let k = 0; k < 3; k++) {
        const component =
          a * (triangles[offset + 3 + k] - triangles[offset + k]) +
          b * (triangles[offset + 6 + k] - triangles[offset + k]);
        for (let axis = 0; axis < 3; axis++) tangent[axis] += m[3 * k + axis] * component;
      }
      normalizeInPlace(tangent);
      for (let axis = 0; axis < 3; axis++)
        normal[axis] += tangent[axis] * (2 * texel[n] - 1) * Math.sign(area) * (isFrontFace ? 1 : -1);
    }
    normalizeInPlace(normal);
  }
}
