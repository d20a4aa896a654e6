import { type SvgLabel, writeSvg } from '../../formats/svg/write.ts';
import {
  cellName,
  DOWN,
  EAST,
  isOpen,
  type Maze,
  NORTH,
  neighbourOf,
  passagesOf,
  placeOf,
  SOUTH,
  UP,
  WEST,
} from './grid.ts';

/**
 * Serialises the passage graph as Graphviz DOT. Names are quoted, because DOT would split an unquoted name after its
 * first number.
 */
export function writeMazeDot(maze: Maze): string {
  const lines = passagesOf(maze).map(([a, b]) => `  "${cellName(maze, a)}" -- "${cellName(maze, b)}";\n`);
  return `graph maze {\n${lines.join('') || `  "${cellName(maze, maze.start)}";\n`}}\n`;
}

/** Serialises a black-on-white SVG plan of each level, with the cells of `solution` shaded. */
export function writeMazeSvg(maze: Maze, solution?: Uint8Array): string {
  const { rows, columns, levels } = maze;
  const levelsPerRow = Math.ceil(Math.sqrt(levels));
  const labelSize = Math.max(0.4, Math.max(rows, columns) / 20);
  const getLevelOrigin = (level: number): number[] => [
    (level % levelsPerRow) * (columns + 2 * labelSize),
    -Math.floor(level / levelsPerRow) * (rows + 3 * labelSize),
  ];
  const walls: number[][] = [];
  const shaded: number[][] = [];
  const upMarkers: number[][] = [];
  const downMarkers: number[][] = [];
  const labels: SvgLabel[] = Array.from({ length: levels }, (_, level) => {
    const [x, y] = getLevelOrigin(level);
    return { text: `Level ${level}`, position: [x + columns / 2, y + labelSize], size: labelSize };
  });
  for (let cell = 0; cell < maze.exits.length; cell++) {
    const [row, column, level] = placeOf(maze, cell);
    const x = getLevelOrigin(level)[0] + column;
    const y = getLevelOrigin(level)[1] - row;
    const toSheetCoordinates = (...fractions: number[]): number[] =>
      fractions.map((fraction, i) => (i % 2 ? y - fraction : x + fraction));
    if (neighbourOf(maze, cell, NORTH) < 0) walls.push(toSheetCoordinates(0, 0, 1, 0));
    if (neighbourOf(maze, cell, WEST) < 0) walls.push(toSheetCoordinates(0, 0, 0, 1));
    if (!isOpen(maze, cell, SOUTH)) walls.push(toSheetCoordinates(0, 1, 1, 1));
    if (!isOpen(maze, cell, EAST)) walls.push(toSheetCoordinates(1, 0, 1, 1));
    if (solution?.[cell]) shaded.push(toSheetCoordinates(0, 0, 1, 0, 1, 1, 0, 1));
    if (isOpen(maze, cell, UP)) upMarkers.push(toSheetCoordinates(0.28, 0.46, 0.72, 0.46, 0.5, 0.16));
    if (isOpen(maze, cell, DOWN)) downMarkers.push(toSheetCoordinates(0.28, 0.54, 0.72, 0.54, 0.5, 0.84));
    const text = [cell === maze.start ? 'S' : '', cell === maze.finish ? 'F' : ''].join('');
    if (text) labels.push({ text, position: [x + 0.5, y - 0.5], size: 0.55 });
  }
  const paths = [
    { name: 'solution', rings: shaded, fill: '#bdf0d2' },
    { name: 'stairs up', rings: upMarkers, fill: 'black' },
    { name: 'stairs down', rings: downMarkers, strokeWidth: 0.04 },
    { name: 'walls', lines: walls, strokeWidth: 0.1 },
  ];
  return writeSvg(paths, { title: `A maze of ${rows} x ${columns} x ${levels}`, labels, background: 'white' });
}
