/** A Miura fold of `columns` by `rows` cells, as FOLD with no faces and no angles. Its zigzags are offset by `shear` cells. */
export function createMiura(columns, rows, shear = 0.3) {
  const getIndex = (i, j) => j * (columns + 1) + i;
  const file = { vertices_coords: [], edges_vertices: [], edges_assignment: [] };
  const addEdge = (a, b, isBoundary, isValley) => {
    file.edges_vertices.push([a, b]);
    file.edges_assignment.push(isBoundary ? 'B' : isValley ? 'V' : 'M');
  };
  for (let j = 0; j <= rows; j++)
    for (let i = 0; i <= columns; i++) {
      file.vertices_coords.push([i + shear * (j % 2), j]);
      if (i < columns) addEdge(getIndex(i, j), getIndex(i + 1, j), j === 0 || j === rows, (i + j + 1) % 2);
      if (j < rows) addEdge(getIndex(i, j), getIndex(i, j + 1), i === 0 || i === columns, i % 2);
    }
  return file;
}

/** Yoshimura's diamonds, as FOLD. Six creases meet at each vertex, and the sheet curls. The diagonals fold by `degrees`. */
export function createYoshimura(columns, rows, degrees) {
  const getIndex = (i, j) => j * (columns + 1) + i;
  const file = { vertices_coords: [], edges_vertices: [], edges_assignment: [], edges_foldAngle: [] };
  const addEdge = (a, b, isBoundary, angle) => {
    file.edges_vertices.push([a, b]);
    file.edges_assignment.push(isBoundary ? 'B' : angle > 0 ? 'V' : 'M');
    file.edges_foldAngle.push(isBoundary ? 0 : angle);
  };
  for (let j = 0; j <= rows; j++)
    for (let i = 0; i <= columns; i++) {
      file.vertices_coords.push([i + 0.5 * (j % 2), 0.3 * j]);
      if (i < columns) addEdge(getIndex(i, j), getIndex(i + 1, j), j === 0 || j === rows, 1.7 * degrees);
      if (j < rows) addEdge(getIndex(i, j), getIndex(i, j + 1), i === 0 || i === columns, -degrees);
      if (j < rows && i < columns) addEdge(getIndex(i + 1 - (j % 2), j), getIndex(i + (j % 2), j + 1), false, -degrees);
    }
  return file;
}
