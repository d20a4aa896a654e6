import type { Mesh } from '../../geometry/mesh/mesh.ts';
import { generateTiledUvs } from '../../geometry/mesh/uvs.ts';
import { shape } from '../../scene/graph/nodes.ts';
import { scene } from '../../scene/graph/scene.ts';
import { seeded } from '../../scene/params/distribution.ts';
import { defineGenerator } from '../../scene/params/generator.ts';
import { record, toggle } from '../../scene/params/params.ts';
import { createBuildContext, TEXTURE_SIZE } from './build-context.ts';
import { addFacades } from './facades.ts';
import { STRUCTURE_DISTRIBUTIONS, STYLE_DISTRIBUTIONS } from './gene-distributions.ts';
import { type Genome, STRUCTURE_GENES, STYLE_GENES } from './genome.ts';
import { addBase, addGarden } from './grounds.ts';
import { massingOf } from './massing.ts';
import { addRoofs } from './roofs.ts';

export type { Genome, Structure, Style } from './genome.ts';
export { type BlockStyle, type Massing, massingOf, type Stack } from './massing.ts';

/** A low threshold, so that the ridges of shallow roofs are not shaded smooth. */
const ROOF_SMOOTH_ANGLE = 12;

/** Creates the non-empty parts of a building, by name. Each mesh consists of many closed solids. */
export function buildingParts(genome: Genome, { garden = true } = {}): Record<string, Mesh> {
  const context = createBuildContext(genome);
  addBase(context);
  addFacades(context, addRoofs(context));
  if (garden) addGarden(context);
  const parts = Object.entries(context.builders).flatMap(([name, builder]) => {
    const mesh = {
      ...builder.toMesh(),
      smoothAngle: name === 'roof' || name === 'garden' ? ROOF_SMOOTH_ANGLE : undefined,
    };
    const isTextured = mesh.materials?.some(({ texture }) => texture);
    return mesh.positions.length > 0
      ? [[name, isTextured ? generateTiledUvs(mesh, [TEXTURE_SIZE, TEXTURE_SIZE]) : mesh]]
      : [];
  });
  return Object.fromEntries(parts);
}

/** A building from structure and style genes, after M. Schiff's Arch-evolve in "Procedural Modeling" (1994). */
export const building = defineGenerator({
  summary: 'A building from structure and style genes. Each seed generates a different one.',
  params: {
    structure: seeded(
      record(STRUCTURE_GENES, { doc: 'Massing: a preset name, or genes. The seed determines the remaining genes.' }),
      STRUCTURE_DISTRIBUTIONS,
    ),
    style: seeded(
      record(STYLE_GENES, {
        doc: 'Walls, arcades, roofs and colours: a preset name, or genes. The seed determines the remaining genes.',
      }),
      STYLE_DISTRIBUTIONS,
    ),
    garden: toggle({ default: true, evolves: false, doc: 'Add a plot with trees.' }),
  },
  build({ garden, ...genome }) {
    const { stacks } = massingOf(genome);
    const countRooms = (styles: readonly string[]): number => styles.filter((style) => style !== 'open').length;
    const report = {
      blocks: stacks.reduce((sum, { styles }) => sum + styles.length, 0),
      storeys: Math.max(...stacks.map(({ styles }) => styles.length)),
      floorArea: stacks.reduce(
        (sum, { xs, zs, styles }) => sum + (xs[1] - xs[0]) * (zs[1] - zs[0]) * countRooms(styles),
        0,
      ),
      roof: genome.style.roof.kind,
    };
    return scene(
      { report },
      Object.entries(buildingParts(genome, { garden })).map(([name, mesh]) => shape(mesh, { name })),
    );
  },
});

export default building;
