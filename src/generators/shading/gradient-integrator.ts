// Heights are stored at pixel corners, so each pixel has a gradient, p along its row and q down its column, that is
// integrable by construction. Lengths are in pixels.

/**
 * The quadratic cost g·A g - 2 b·g of the gradient g = (p, q) at each pixel. Five numbers per pixel: pp, pq and qq of
 * A, and p and q of b.
 */
export type GradientConstraints = Float32Array;

interface PyramidLevel {
  readonly columns: number;
  readonly rows: number;
  readonly values: Float32Array;
}

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/**
 * Solves for the height field whose gradients minimize the cost, by conjugate gradients with a multigrid
 * preconditioner.
 */
export class GradientIntegrator {
  /** Per corner, in row-major order. Each `solve` starts from them. */
  readonly heights: Float32Array;
  private readonly width: number;
  private readonly height: number;
  private readonly pyramid: PyramidLevel[] = [];

  constructor(width: number, height: number) {
    this.width = width;
    this.height = height;
    this.heights = new Float32Array((width + 1) * (height + 1));
    for (let columns = width + 1, rows = height + 1; ; columns = (columns >> 1) + 1, rows = (rows >> 1) + 1) {
      this.pyramid.push({ columns, rows, values: new Float32Array(columns * rows) });
      if (Math.max(columns, rows) <= 2) break;
    }
  }

  /** Calls `visit` with the gradient of each pixel. */
  forEachGradient(visit: (pixel: number, p: number, q: number) => void): void {
    const { width, height, heights: z } = this;
    for (let y = 0, pixel = 0; y < height; y++) {
      for (let a = y * (width + 1), c = a + width + 1; pixel < (y + 1) * width; a++, c++, pixel++)
        visit(pixel, (z[a + 1] - z[a] + z[c + 1] - z[c]) / 2, (z[c] - z[a] + z[c + 1] - z[a + 1]) / 2);
    }
  }

  /** The heights at the pixel centres. */
  getPixelHeights(): Float32Array {
    const { width, height, heights: z } = this;
    return new Float32Array(width * height).map((_, pixel) => {
      const a = pixel + Math.floor(pixel / width);
      return (z[a] + z[a + 1] + z[a + width + 1] + z[a + width + 2]) / 4;
    });
  }

  /** `stiffness` is the weight of the thin-plate bending energy relative to `constraints`. */
  solve(constraints: GradientConstraints, stiffness: number, maxIterations: number): void {
    const { heights } = this;
    const [residual, direction, residualChange] = [0, 1, 2].map(() => new Float32Array(heights.length));
    this.computeResidual(constraints, stiffness, heights, 1, residual);
    let previousNorm = Infinity;
    let initialNorm = 0;
    for (let iteration = 0; iteration < maxIterations; iteration++) {
      const preconditioned = this.precondition(residual, stiffness);
      const norm = dot(residual, preconditioned);
      initialNorm ||= norm;
      if (!(norm > 1e-9 * initialNorm)) return;
      for (let i = 0; i < direction.length; i++)
        direction[i] = preconditioned[i] + (norm / previousNorm) * direction[i];
      this.computeResidual(constraints, stiffness, direction, 0, residualChange);
      const step = -norm / dot(direction, residualChange);
      for (let i = 0; i < direction.length; i++) {
        heights[i] += step * direction[i];
        residual[i] += step * residualChange[i];
      }
      previousNorm = norm;
    }
  }

  /** The residual of the normal equations for the heights `z`, with b scaled by `rightHandScale`. */
  private computeResidual(
    constraints: GradientConstraints,
    stiffness: number,
    z: Float32Array,
    rightHandScale: number,
    out: Float32Array,
  ): void {
    const { width, height } = this;
    const stride = width + 1;
    out.fill(0);
    for (let y = 0, offset = 0; y < height; y++) {
      for (let a = y * stride, c = a + stride; a < y * stride + width; a++, c++, offset += 5) {
        const p = (z[a + 1] - z[a] + z[c + 1] - z[c]) / 2;
        const q = (z[c] - z[a] + z[c + 1] - z[a + 1]) / 2;
        const forceP =
          (rightHandScale * constraints[offset + 3] - constraints[offset] * p - constraints[offset + 1] * q) / 2;
        const forceQ =
          (rightHandScale * constraints[offset + 4] - constraints[offset + 1] * p - constraints[offset + 2] * q) / 2;
        const twist = 2 * stiffness * (z[a] - z[a + 1] - z[c] + z[c + 1]);
        out[a] -= forceP + forceQ + twist;
        out[a + 1] += forceP - forceQ + twist;
        out[c] += forceQ - forceP + twist;
        out[c + 1] += forceP + forceQ - twist;
      }
    }
    const addBendingForce = (i: number, step: number): void => {
      const force = stiffness * (z[i - step] - 2 * z[i] + z[i + step]);
      out[i - step] -= force;
      out[i] += 2 * force;
      out[i + step] -= force;
    };
    for (let y = 0; y <= height; y++) for (let i = y * stride + 1; i < y * stride + width; i++) addBendingForce(i, 1);
    for (let i = stride; i < z.length - stride; i++) addBendingForce(i, stride);
  }

  /**
   * Restricts `residual` to ever coarser grids and prolongs it back, so that low frequencies converge as fast as high
   * ones.
   */
  private precondition(residual: Float32Array, stiffness: number): Float32Array {
    const { pyramid } = this;
    pyramid[0].values.set(residual);
    const transferLevel = (level: number, isRestriction: boolean): void => {
      const { columns, rows, values: fine } = pyramid[level];
      const { columns: coarseColumns, values: coarse } = pyramid[level + 1];
      const fineWeight = 1 / (1 + (10 * stiffness) / 4 ** level);
      for (let y = 0, i = 0; y < rows; y++) {
        const above = (y >> 1) * coarseColumns;
        const below = ((y + 1) >> 1) * coarseColumns;
        for (let x = 0; x < columns; x++, i++) {
          const left = x >> 1;
          const right = (x + 1) >> 1;
          if (isRestriction) {
            coarse[above + left] += fine[i] / 4;
            coarse[above + right] += fine[i] / 4;
            coarse[below + left] += fine[i] / 4;
            coarse[below + right] += fine[i] / 4;
          } else {
            fine[i] =
              fineWeight * fine[i] +
              (coarse[above + left] + coarse[above + right] + coarse[below + left] + coarse[below + right]) / 4;
          }
        }
      }
    };
    for (let level = 0; level < pyramid.length - 1; level++) {
      pyramid[level + 1].values.fill(0);
      transferLevel(level, true);
    }
    for (let level = pyramid.length - 2; level >= 0; level--) transferLevel(level, false);
    return pyramid[0].values;
  }
}
