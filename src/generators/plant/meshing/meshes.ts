import { paintTexture } from '../../../formats/image.ts';
import type { Material } from '../../../geometry/mesh/material.ts';
import { faceCountOf } from '../../../geometry/mesh/mesh.ts';
import { ORGAN } from '../turtle/parts.ts';
import { BARK_TEXTURES } from './bark.ts';
import type { MeshingInput, PartMesh } from './builder.ts';
import { createRoundOrgan, groupVisibleParts, meshOrgans, meshPolygons } from './organs.ts';
import { meshStems } from './stems.ts';

/** Builds one mesh for the stems, one for the polygons, and one per organ kind. `names` maps kinds to module names. */
export function buildMeshes(
  input: MeshingInput,
  names: readonly string[],
): (PartMesh & { name: string; material?: Material })[] {
  const { bark, organs } = input.view;
  const texture = bark
    ? paintTexture(128, (u, v) => Array(3).fill(BARK_TEXTURES[bark](u, v)) as [number, number, number])
    : undefined;
  const baseMaterial = { color: 'white', roughness: 0.7 };
  const organMeshes = Array.from(groupVisibleParts(input, ORGAN), ([kind, parts]) => {
    const organ = organs.get(names[kind]) ?? createRoundOrgan(names[kind]);
    const material = organ.hasOwnColors ? undefined : { ...baseMaterial, ...organ.material };
    return { name: `organ-${names[kind].replace('~', '')}`, material, ...meshOrgans(input, organ, parts) };
  });
  const stems = { name: 'stems', material: { ...baseMaterial, roughness: 0.85, texture }, ...meshStems(input) };
  return [stems, { name: 'polygons', material: baseMaterial, ...meshPolygons(input) }, ...organMeshes].filter(
    ({ mesh }) => faceCountOf(mesh) > 0,
  );
}
