/** The fifth-order WENO derivative (Jiang and Peng) at `index`, upwind from the side of `-stride`. */
export function computeUpwindDerivative(phi: Float32Array, index: number, stride: number): number {
  const a = phi[index - 2 * stride] - phi[index - 3 * stride];
  const b = phi[index - stride] - phi[index - 2 * stride];
  const c = phi[index] - phi[index - stride];
  const d = phi[index + stride] - phi[index];
  const e = phi[index + 2 * stride] - phi[index + stride];
  const secondDifference1 = a - 2 * b + c;
  const secondDifference2 = b - 2 * c + d;
  const secondDifference3 = c - 2 * d + e;
  const firstDifference1 = a - 4 * b + 3 * c;
  const firstDifference3 = 3 * c - 4 * d + e;
  const beta1 = 1e-6 + (13 / 12) * secondDifference1 * secondDifference1 + 0.25 * firstDifference1 * firstDifference1;
  const beta2 = 1e-6 + (13 / 12) * secondDifference2 * secondDifference2 + 0.25 * (b - d) * (b - d);
  const beta3 = 1e-6 + (13 / 12) * secondDifference3 * secondDifference3 + 0.25 * firstDifference3 * firstDifference3;
  // The weights are 1, 6 and 3 over the squared smoothness indicators, with the three divisions multiplied out.
  const weight1 = beta2 * beta3 * (beta2 * beta3);
  const weight2 = 6 * (beta1 * beta3 * (beta1 * beta3));
  const weight3 = 3 * (beta1 * beta2 * (beta1 * beta2));
  const sum = weight1 * (2 * a - 7 * b + 11 * c) + weight2 * (5 * c + 2 * d - b) + weight3 * (2 * c + 5 * d - e);
  return sum / (6 * (weight1 + weight2 + weight3));
}

/** κ |∇φ|, where κ = div(∇φ / |∇φ|), by central differences. */
export function computeCurvatureTerm(phi: Float32Array, index: number, sy: number, sz: number): number {
  const twiceCenter = 2 * phi[index];
  const x = (phi[index + 1] - phi[index - 1]) / 2;
  const y = (phi[index + sy] - phi[index - sy]) / 2;
  const z = (phi[index + sz] - phi[index - sz]) / 2;
  const xx = phi[index + 1] + phi[index - 1] - twiceCenter;
  const yy = phi[index + sy] + phi[index - sy] - twiceCenter;
  const zz = phi[index + sz] + phi[index - sz] - twiceCenter;
  const xy = phi[index + 1 + sy] - phi[index + 1 - sy] - phi[index - 1 + sy] + phi[index - 1 - sy];
  const xz = phi[index + 1 + sz] - phi[index + 1 - sz] - phi[index - 1 + sz] + phi[index - 1 - sz];
  const yz = phi[index + sy + sz] - phi[index + sy - sz] - phi[index - sy + sz] + phi[index - sy - sz];
  const laplacian = xx + yy + zz;
  const alongNormal = x * x * xx + y * y * yy + z * z * zz + (x * y * xy + x * z * xz + y * z * yz) / 2;
  // Where the gradient vanishes, as at the centre of a collapsing drop, all directions are weighted equally.
  return laplacian - (alongNormal + (1e-4 * laplacian) / 3) / (x * x + y * y + z * z + 1e-4);
}
