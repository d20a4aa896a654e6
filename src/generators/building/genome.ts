import {
  choice,
  color,
  integer,
  list,
  number,
  type Param,
  record,
  toggle,
  type ValuesOf,
} from '../../scene/params/params.ts';

const createNumberGene = (defaultValue: number, min: number, max: number, doc: string, unit?: string): Param<number> =>
  number({ default: defaultValue, min, max, doc, unit });
const createFractionGene = (defaultValue: number, doc: string): Param<number> =>
  createNumberGene(defaultValue, 0, 1, doc);
const createIntegerGene = (defaultValue: number, min: number, max: number, doc: string): Param<number> =>
  integer({ default: defaultValue, min, max, doc });

const xGene = createFractionGene(0.5, 'Position from the left (0) to the right (1).');
const zGene = createFractionGene(0.5, 'Position from the back (0) to the front (1).');
const bayGene = createNumberGene(4, 2.6, 6.5, 'Size of a block.', 'm');

// Positions and sizes are fractions of the grid, so that no gene changes the range of another.

/** The genes of a building's massing. */
export const STRUCTURE_GENES = {
  widths: list(bayGene, { default: [4, 4, 4], min: 1, max: 7, doc: 'Column widths of the grid, from the left.' }),
  depths: list(bayGene, { default: [4, 4], min: 1, max: 5, doc: 'Row depths of the grid, from the back.' }),
  symmetric: toggle({ default: false, doc: 'Mirror the left column widths to the right half.' }),
  storeys: createIntegerGene(2, 1, 4, 'Storey count of every block.'),
  cutout: record({
    kind: choice(['none', 'court', 'L', 'U'], {
      doc: 'Removed region: the centre, a front corner, or the centre of the front.',
    }),
    width: createFractionGene(0.5, 'Fraction of the grid width.'),
    depth: createFractionGene(0.5, 'Fraction of the grid depth.'),
    side: choice(['right', 'left'], { doc: 'Corner that an L removes.' }),
  }),
  upper: record({
    storeys: createIntegerGene(0, 0, 3, 'Additional storeys on part of the grid.'),
    width: createFractionGene(0.5, 'Fraction of the grid width.'),
    depth: createFractionGene(0.5, 'Fraction of the grid depth.'),
    x: xGene,
    z: zGene,
  }),
  tower: record({
    storeys: createIntegerGene(0, 0, 3, 'Storeys by which one block exceeds all others.'),
    x: xGene,
    z: zGene,
  }),
  door: xGene,
};

const WALL_GENES = {
  color: color({ default: '#efe6d2' }),
  finish: choice(['plaster', 'brick', 'stone', 'boards', 'timber']),
  window: choice(['square', 'arched', 'pointed', 'round']),
  spacing: createNumberGene(2.2, 1.3, 6, 'Distance between window centres.', 'm'),
  width: createNumberGene(0.45, 0.15, 1, 'Window width as a fraction of the spacing.'),
  height: createNumberGene(0.5, 0.25, 0.8, 'Window height as a fraction of the storey height.'),
  panes: createIntegerGene(2, 1, 4, 'Number of pane rows.'),
  dressing: choice(['sill', 'none', 'surround', 'shutters', 'balcony']),
};

/** The genes of a building's walls, arcades, roofs and colours. */
export const STYLE_GENES = {
  storeyHeight: createNumberGene(3.2, 2.8, 4.4, 'Distance from floor to floor.', 'm'),
  plinth: createNumberGene(0.35, 0.1, 1.1, 'Height of the lowest floor above the ground.', 'm'),
  main: record(WALL_GENES, { doc: 'Walls of most blocks.' }),
  accent: record(WALL_GENES, { doc: 'Walls of the accented blocks.' }),
  accented: choice(['none', 'ground', 'upper', 'ends', 'middle', 'raised'], {
    doc: 'Blocks that use the accent walls.',
  }),
  arcade: record({
    where: choice(['none', 'middle', 'corner', 'ends', 'front'], {
      doc: 'Front blocks that are open. Blocks in front of a courtyard are open too.',
    }),
    storeys: createIntegerGene(1, 1, 2, 'Number of open storeys.'),
    arch: choice(['arched', 'pointed', 'square']),
    column: choice(['round', 'square', 'post']),
    spacing: createNumberGene(2.2, 1.4, 5, 'Distance between columns.', 'm'),
    color: color({ default: '#f4f0e6' }),
    belfry: toggle({ default: false, doc: 'Make the top storey of the tower open.' }),
  }),
  blocks: list(record({ x: xGene, z: zGene, style: choice(['accent', 'main', 'open']) }), {
    default: [],
    max: 6,
    doc: 'Style overrides for single blocks.',
  }),
  roof: record({
    kind: choice(['gabled', 'hipped', 'pyramid', 'shed', 'flat']),
    pitch: createNumberGene(35, 10, 58, 'Roof slope.', 'degrees'),
    overhang: createNumberGene(0.45, 0, 1.5, 'Distance by which the roof extends past the walls.', 'm'),
    curve: createNumberGene(0, -1, 1, 'Roof profile, from concave (-1) to mansard (1).'),
    color: color({ default: '#59616e' }),
    parapet: choice(['plain', 'none', 'battlement', 'balustrade'], { doc: 'Edge of a flat roof.' }),
    tower: choice(['pyramid', 'same', 'spire', 'dome'], { doc: 'Roof of the tower.' }),
    dormers: toggle({ default: false }),
    chimneys: createIntegerGene(0, 0, 2, 'Chimney count of the largest roof. The next largest has one fewer.'),
  }),
  trim: record({
    color: color({ default: '#f7f4ec', doc: 'Colour of frames, cornices and beams.' }),
    doorColor: color({ default: '#2f4f46', doc: 'Colour of the door and the shutters.' }),
    cornice: createNumberGene(0.1, 0, 0.3, 'Projection of the bands between storeys.', 'm'),
    corners: choice(['plain', 'pilasters', 'quoins']),
    entrance: choice(['plain', 'canopy', 'portico']),
  }),
  garden: record({ color: color({ default: '#8fae68' }), trees: choice(['round', 'cypress', 'pine', 'blossom']) }),
};

/** The values of a building's structure genes: its grid, storeys, cutout, tower and door. */
export type Structure = ValuesOf<typeof STRUCTURE_GENES>;
/** The values of a building's style genes: walls, arcades, roof, trim and garden. */
export type Style = ValuesOf<typeof STYLE_GENES>;
export type WallStyle = Style['main'];

/** All the gene values of a building. */
export interface Genome {
  readonly structure: Structure;
  readonly style: Style;
}
