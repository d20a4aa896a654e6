import { createCenteredInterval } from '../../geometry/primitives/solid-builder.ts';
import { getUnitCirclePoint, RADIANS_PER_DEGREE } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import { type BuildContext, withTransform } from './build-context.ts';
import { getStackSide } from './facades.ts';
import { SIDES, type Stack } from './massing.ts';
import { addRailing } from './openings.ts';
import { addPitchedRoof, getRoofSurfaceHeight, type PitchedRoof } from './pitched-roofs.ts';
import { computeWings, type Wing } from './roof-plan.ts';
import { addChimneys, addDormers } from './rooftops.ts';

const DECK_THICKNESS = 0.25;
const MAX_RISE = 5.5;
/** Shorter roofs get no dormers or chimneys. */
const MIN_DECORATED_LENGTH = 7;

function getTopMaterialKey({ styles }: Stack): 'main' | 'accent' {
  return styles.at(-1) === 'accent' ? 'accent' : 'main';
}

/** Adds a flat roof, with an overhang and a parapet on each exposed side. */
function addFlatRoof(context: BuildContext, stack: Stack): void {
  const {
    style: {
      roof: { overhang, parapet },
    },
    builders: { roof, trim, walls },
    materials,
    massing,
  } = context;
  const top = context.getFloorHeight(stack.styles.length);
  const isExposed = SIDES.map(
    ([right, front]) =>
      (massing.stackAt(stack.column + right, stack.row + front)?.styles.length ?? 0) < stack.styles.length,
  );
  const projection = parapet === 'none' ? overhang : Math.min(overhang, 0.3);
  const [front, right, back, left] = isExposed.map((isSideExposed) => (isSideExposed ? projection : 0));
  const wallMaterial = materials[getTopMaterialKey(stack)];
  roof.addBox(
    parapet === 'none' ? materials.sheet : wallMaterial,
    [stack.xs[0] - left, stack.xs[1] + right],
    [top, top + DECK_THICKNESS],
    [stack.zs[0] - back, stack.zs[1] + front],
  );
  roof.addBox(materials.deck, stack.xs, [top + DECK_THICKNESS, top + DECK_THICKNESS + 0.02], stack.zs);
  for (const side of [0, 1, 2, 3].filter((sideIndex) => isExposed[sideIndex] && parapet !== 'none')) {
    const { origin, length } = getStackSide(stack, side, top + DECK_THICKNESS);
    const xs: Vec2 = [
      -length / 2 - (isExposed[(side + 3) % 4] ? projection : 0),
      length / 2 + (isExposed[(side + 1) % 4] ? projection : 0),
    ];
    withTransform(context, origin, 90 * side, () => {
      if (parapet === 'balustrade') {
        addRailing(context, 'trim', xs, 0, projection - 0.15, 0.11);
        for (const x of [xs[0] + 0.16, xs[1] - 0.16])
          trim.addBox(materials.trim, createCenteredInterval(x, 0.32), [0, 1.1], [projection - 0.32, projection]);
        return;
      }
      walls.addBox(wallMaterial, xs, [0, 0.5], [projection - 0.3, projection]);
      if (parapet === 'plain')
        trim.addBox(materials.trim, [xs[0] - 0.04, xs[1] + 0.04], [0.5, 0.6], [projection - 0.34, projection + 0.04]);
      const merlonIntervalCount = parapet === 'battlement' ? Math.round(length / 1.1) : -1;
      for (let i = 0; i <= merlonIntervalCount; i++) {
        const x = xs[0] + ((xs[1] - xs[0]) * i) / merlonIntervalCount;
        walls.addBox(
          wallMaterial,
          [Math.max(xs[0], x - 0.32), Math.min(xs[1], x + 0.32)],
          [0.5, 1.05],
          [projection - 0.3, projection],
        );
      }
    });
  }
}

function addDome({ builders: { domes }, materials }: BuildContext, radius: number): void {
  const shell = Array.from({ length: 8 }, (_, i): Vec2 => {
    const [cosine, sine] = getUnitCirclePoint(14 * i - 10);
    return [radius * cosine, 1.25 + radius * (0.17 + 1.1 * sine)];
  });
  domes.addLathe(
    materials.column,
    [0, 0, 0],
    [
      [0.97 * radius, 0],
      [0.97 * radius, 1.1],
      [1.05 * radius, 1.15],
      [1.05 * radius, 1.25],
    ],
    20,
  );
  domes.addLathe(materials.sheet, [0, 0, 0], shell, 20);
  domes.addLathe(
    materials.lit,
    [0, shell[7][1], 0],
    [
      [0.16, -0.05],
      [0.06, 0.2],
      [0.17, 0.38],
      [0.04, 0.55],
      [0.01, 1.2],
    ],
    8,
  );
}

/**
 * The rotation from world space to roof space, in quarter turns. A ridge points at a higher wall, and a shed roof rises
 * toward it.
 */
function computeQuarterTurns({ xs, zs, abuts }: Wing, kind: PitchedRoof['kind']): number {
  const width = xs[1] - xs[0];
  const depth = zs[1] - zs[0];
  if (kind === 'shed') return abuts.includes(true) ? (abuts.indexOf(true) + 2) % 4 : width >= depth ? 2 : 3;
  const abutsOnX = abuts[1] || abuts[3];
  const abutsOnZ = abuts[0] || abuts[2];
  return abutsOnX !== abutsOnZ && Math.max(width, depth) < 2.4 * Math.min(width, depth)
    ? Number(abutsOnZ)
    : Number(width < 1.1 * depth);
}

/** Adds a roof to every block. Returns a function that gives the height of the pitched roofs at a point, or 0. */
export function addRoofs(context: BuildContext): (x: number, z: number) => number {
  const { style, materials } = context;
  const flatRoofStacks = new Set<Stack>();
  const roofs = computeWings(context.massing).flatMap((wing) => {
    const { xs, zs, stacks, abuts } = wing;
    const towerRoofKind = stacks[0].isTower ? style.roof.tower : 'same';
    const kind = { same: style.roof.kind, pyramid: 'pyramid', spire: 'pyramid', dome: 'flat' }[towerRoofKind] as
      | PitchedRoof['kind']
      | 'flat';
    const x0 = (xs[0] + xs[1]) / 2;
    const top = context.getFloorHeight(wing.storeys);
    const z0 = (zs[0] + zs[1]) / 2;
    const sizes = [xs[1] - xs[0], zs[1] - zs[0]];
    if (kind === 'flat') {
      for (const stack of stacks) flatRoofStacks.add(stack);
      if (towerRoofKind === 'dome')
        withTransform(context, [x0, top, z0], 0, () => addDome(context, Math.min(...sizes) / 2 - 0.15));
      return [];
    }
    const quarterTurns = computeQuarterTurns(wing, kind);
    const [length, span] = quarterTurns % 2 ? sizes.toReversed() : sizes;
    const overhangs = SIDES.map((_, side) =>
      abuts[(side + quarterTurns) % 4] ? 0 : Math.max(0.06, style.roof.overhang),
    );
    const run = kind === 'shed' ? span : span / 2 + (kind === 'gabled' ? 0 : style.roof.overhang);
    const maxRise = wing.touchesHigherBlock
      ? 0.8 * style.storeyHeight
      : kind === 'shed'
        ? style.storeyHeight
        : MAX_RISE;
    const materialKey = getTopMaterialKey(stacks[stacks.length - 1]);
    const pitchedRoof: PitchedRoof = {
      kind,
      length,
      span,
      rise:
        towerRoofKind === 'spire'
          ? 1.45 * span
          : Math.min(maxRise, run * Math.tan(style.roof.pitch * RADIANS_PER_DEGREE)),
      curve: style.roof.curve,
      overhangs,
      ridgeAbuts: [abuts[(3 + quarterTurns) % 4], abuts[(1 + quarterTurns) % 4]],
      gableMaterial: materials[materialKey],
      isTimbered: style[materialKey].finish === 'timber',
    };
    const [cosine, sine] = getUnitCirclePoint(90 * quarterTurns);
    const getHeight = (x: number, z: number): number =>
      x < xs[0] || x > xs[1] || z < zs[0] || z > zs[1]
        ? 0
        : top +
          getRoofSurfaceHeight(pitchedRoof, cosine * (x - x0) - sine * (z - z0), sine * (x - x0) + cosine * (z - z0));
    const toWorld = (x: number, z: number): Vec2 => [x0 + cosine * x + sine * z, z0 + cosine * z - sine * x];
    return { pitchedRoof, origin: [x0, top, z0] as const, quarterTurns, getHeight, toWorld };
  });
  const getMaxHeight = (x: number, z: number): number => Math.max(0, ...roofs.map(({ getHeight }) => getHeight(x, z)));
  const decoratedRoofs = roofs.filter(({ pitchedRoof }) => pitchedRoof.length >= MIN_DECORATED_LENGTH);
  for (const roof of roofs) {
    const { pitchedRoof, origin, quarterTurns, getHeight, toWorld } = roof;
    const rank = decoratedRoofs.indexOf(roof);
    withTransform(context, origin, 90 * quarterTurns, () => {
      addPitchedRoof(context, pitchedRoof);
      if (rank < 0) return;
      addChimneys(context, pitchedRoof, Math.max(0, style.roof.chimneys - rank));
      if (style.roof.dormers && pitchedRoof.kind !== 'shed')
        addDormers(context, pitchedRoof, (x, z) => getMaxHeight(...toWorld(x, z)) < getHeight(...toWorld(x, z)) + 0.05);
    });
  }
  for (const stack of flatRoofStacks) addFlatRoof(context, stack);
  return getMaxHeight;
}
