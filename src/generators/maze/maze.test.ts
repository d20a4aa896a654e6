import * as k from 'kineform';
import * as m from 'kineform/maze';
import { describe, expect, test } from 'vitest';
import { MeshDistance } from '../../geometry/spatial/mesh-distance.ts';
import { DisjointSets } from '../../math/disjoint-sets.ts';
import * as vec3 from '../../math/vec3.ts';

const createRange = (count) => [...Array(count).keys()];
const getNeighbors = (maze, cell) =>
  createRange(6).flatMap((direction) =>
    m.isOpen(maze, cell, direction) ? [m.neighbourOf(maze, cell, direction)] : [],
  );

function findMaxCount(generate) {
  try {
    generate(9999);
  } catch (error) {
    return Number(/only (\d+) fit/.exec(error.message)[1]);
  }
}

const cases = createRange(200).map((seed) => {
  const random = k.createRandom(seed);
  const options = {
    seed,
    rows: 1 + random.below(5),
    columns: 1 + random.below(5),
    levels: 1 + random.below(3),
    stairwells: random.below(3),
  };
  const maxCount = findMaxCount((loops) => m.carveMaze({ ...options, loops }));
  return { ...options, maxLoops: maxCount, loops: Math.min(maxCount, random.below(3)) };
});

test('a maze is connected, has the expected passage count, and respects the stair limit', () => {
  for (const options of cases) {
    const maze = m.carveMaze(options);
    const passages = m.passagesOf(maze);
    const sets = new DisjointSets(maze.exits.length);
    const cellsPerLevel = maze.rows * maze.columns;
    for (const [a, b] of passages) sets.union(a, b);
    expect([sets.label().count, passages.length], options.seed).toEqual([
      1,
      cellsPerLevel * maze.levels - 1 + options.loops * maze.levels,
    ]);
    for (const level of options.stairwells > 0 ? createRange(maze.levels - 1) : [])
      expect(
        passages.filter(([a, b]) => m.placeOf(maze, a)[2] === level && m.placeOf(maze, b)[2] > level).length,
      ).toBeLessThanOrEqual(options.stairwells);
  }
  expect(
    m.passagesOf(m.carveMaze({ rows: 9, columns: 9, levels: 2, stairwells: 0 })).filter(([a, b]) => b - a === 81)
      .length,
  ).toBeGreaterThan(2);
});

const hasOpenRoom = (maze, isOpen = m.isOpen) =>
  createRange(maze.exits.length).some(
    (cell) =>
      isOpen(maze, cell, m.EAST) &&
      isOpen(maze, cell, m.SOUTH) &&
      isOpen(maze, cell + 1, m.SOUTH) &&
      isOpen(maze, cell + maze.columns, m.EAST),
  );

test('the loop count in the error message creates no open room, and one more is rejected', () => {
  for (const options of cases) {
    expect(hasOpenRoom(m.carveMaze({ ...options, loops: options.maxLoops }))).toBe(false);
    expect(() => m.carveMaze({ ...options, loops: options.maxLoops + 1 })).toThrow(`only ${options.maxLoops} fit`);
  }
});

test.each(createRange(6))('the maximum loop count matches a brute-force search (seed %d)', (seed) => {
  const options = { rows: 4, columns: 4, levels: 1, seed };
  const maze = m.carveMaze(options);
  const walls = createRange(16).flatMap((cell) =>
    [m.EAST, m.SOUTH]
      .filter((direction) => m.neighbourOf(maze, cell, direction) >= 0 && !m.isOpen(maze, cell, direction))
      .map((direction) => 8 * cell + direction),
  );
  const sizes = createRange(2 ** walls.length).map((bits) => {
    const removedWalls = walls.filter((_, i) => (bits >> i) & 1);
    return hasOpenRoom(
      maze,
      (testMaze, cell, direction) => m.isOpen(testMaze, cell, direction) || removedWalls.includes(8 * cell + direction),
    )
      ? 0
      : removedWalls.length;
  });
  expect(findMaxCount((loops) => m.carveMaze({ ...options, loops }))).toBe(Math.max(...sizes));
});

test('the solution is the union of all simple paths', () => {
  for (const options of cases) {
    const maze = m.carveMaze(options);
    const expected = new Uint8Array(maze.exits.length);
    const search = (path) => {
      if (path.at(-1) === maze.finish) for (const cell of path) expected[cell] = 1;
      else for (const next of getNeighbors(maze, path.at(-1))) if (!path.includes(next)) search([...path, next]);
    };
    search([maze.start]);
    expect(m.solveMaze(maze), options.seed).toEqual(expected);
  }
});

test('crabs get whole free corridors, up to the count in the error message', () => {
  let crabCount = 0;
  for (const options of cases) {
    const maze = m.carveMaze(options);
    const maxCount = findMaxCount((ghosts) => m.hauntedCorridors(maze, ghosts));
    const corridors = m.hauntedCorridors(maze, maxCount);
    crabCount += maxCount;
    expect(corridors).toHaveLength(maxCount);
    expect(new Set([maze.start, ...corridors.flat(), -maze.finish - 1]).size).toBe(corridors.flat().length + 2);
    for (const cells of corridors) {
      const step = cells[1] - cells[0];
      expect(cells).not.toContain(maze.finish);
      cells.forEach((cell, i) => {
        expect(m.isOpen(maze, cell, m.UP) || m.isOpen(maze, cell, m.DOWN)).toBe(false);
        expect([cell - step, cell + step].map((other) => getNeighbors(maze, cell).includes(other))).toEqual([
          i > 0,
          i < cells.length - 1,
        ]);
      });
    }
  }
  expect(crabCount).toBeGreaterThan(200);
});

describe.each([1, 2])('the closed house of seed %d', (seed) => {
  const maze = m.carveMaze({ rows: 3, columns: 3, levels: 3, stairwells: 2, loops: 1, seed });
  const distanceField = new MeshDistance(k.toMesh(m.mazeHouse(maze, { seed }), 0));

  test('has walls and floors exactly where it has no passage', () => {
    // One probe just inside each side, and one in the floor and the ceiling at the stairwell.
    const probes = [
      [0, 1.2, -2.1],
      [-2.1, 1.2, 0],
      [0, 1.2, 2.1],
      [2.1, 1.2, 0],
      [0.5, 2.85, -0.5],
      [0.5, -0.05, -0.5],
    ];
    for (const cell of createRange(27))
      expect(probes.map((probe) => !distanceField.contains(...vec3.add(m.floorOf(maze, cell), probe)))).toEqual(
        createRange(6).map((direction) => m.isOpen(maze, cell, direction)),
      );
  });

  test('has clearance for a walker 1.7 m tall with a radius of 0.25 m in every passage beside a stair and on every stair', () => {
    const hasStairs = (cell) => maze.exits[cell] >= 16;
    const isPassThrough = (cell) => hasStairs(cell) || getNeighbors(maze, cell).length > 1;
    const routes = [
      m.walkingRoute(maze),
      ...m
        .passagesOf(maze)
        .filter((cells) => cells.some(hasStairs) && cells.every(isPassThrough))
        .map((cells) => m.walkingRoute(maze, cells)),
    ];
    expect(routes[0].at(-1)).toEqual(m.floorOf(maze, maze.finish));
    let clearance = 1;
    let maxFloorDistance = 0;
    let maxRise = 0;
    for (const route of routes) {
      route.slice(1).forEach((to, i) => {
        maxRise = Math.max(maxRise, Math.abs(to[1] - route[i][1]));
        maxFloorDistance = Math.max(maxFloorDistance, distanceField.computeDistance(...to));
        for (let distance = 0; distance < vec3.distance(route[i], to); distance += 0.1) {
          const [x, y, z] = vec3.lerp(route[i], to, distance / vec3.distance(route[i], to));
          // Sample the body above knee height, since the legs step over risers.
          for (const height of [0.5, 0.7, 0.9, 1.1, 1.3, 1.55])
            clearance = Math.min(clearance, distanceField.computeDistance(x, y + height, z, 1));
        }
      });
    }
    expect(clearance).toBeGreaterThan(0.25);
    expect(maxFloorDistance).toBeLessThan(1e-4);
    expect(maxRise).toBeCloseTo(0.2);
  });

  test('keeps the pieces of each cell inside its AABB', () => {
    const nodes = m.mazeHouse(maze, { seed }).flatMap((level) => level.children);
    for (const cell of createRange(27)) {
      const pieceBounds = k.boundsOf(
        k.toMesh(
          nodes.filter(({ props }) => props.cell === m.cellName(maze, cell)),
          0,
        ),
      );
      const box = m.cellBox(maze, cell);
      // Door and window frames protrude from the outer wall, and battlements from the roof.
      for (const axis of cell < 18 ? [0, 1, 2] : [0, 2])
        for (const end of ['min', 'max']) expect(Math.abs(pieceBounds[end][axis] - box[end][axis])).toBeLessThan(0.08);
    }
  });
});

test('the DOT file has one line per passage, and the SVG one stroke per wall', async () => {
  const mazeScene = await m.maze({ rows: 6, columns: 4, levels: 3, loops: 2, ghosts: 4, solution: true });
  expect(mazeScene.outputs['.dot'](0).match(/^ {2}"[0-5]_[0-3]_[0-2]" -- "[0-5]_[0-3]_[0-2]";$/gm)).toHaveLength(77);
  const walls = /d="([^"]*)"><title>walls/.exec(mazeScene.outputs['.svg'](0))[1];
  expect(walls.match(/M/g)).toHaveLength(3 * (7 * 4 + 6 * 5) - (77 - 2));
  expect(mazeScene.reportAt(0)).toMatchObject({ cells: 72, passages: 77, stairs: 2, ghosts: 4, finish: '5_3_2' });
});

test('a 100 x 100 x 10 maze builds without a stack overflow', async () => {
  expect((await m.maze({ rows: 100, columns: 100, levels: 10, loops: 5 })).reportAt(0).passages).toBe(100_049);
});
