import { RADIANS_PER_DEGREE } from '../math/scalar.ts';
import type { NumberType } from './syntax.ts';

/** A built-in function. In the `code` template, `$0` and `$1` are its arguments; each appears once. */
export interface Builtin {
  readonly arity: number;
  readonly code: string;
  /** The return type. Undefined if it is the common type of the arguments. */
  readonly type?: NumberType;
}

const MATH_FUNCTION_NAMES =
  'sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp log log2 log10 sqrt cbrt floor ceil trunc';

const REAL_FUNCTIONS: Record<string, string> = {
  ...Object.fromEntries(MATH_FUNCTION_NAMES.split(' ').map((name) => [name, `Math.${name}($0)`])),
  ...Object.fromEntries(['sin', 'cos', 'tan'].map((name) => [`${name}d`, `Math.${name}($0*${RADIANS_PER_DEGREE})`])),
  ...Object.fromEntries(
    ['asin', 'acos', 'atan'].flatMap((name) =>
      [`d${name}`, `${name}d`].map((alias) => [alias, `(Math.${name}($0)/${RADIANS_PER_DEGREE})`]),
    ),
  ),
  atan2: 'Math.atan2($0,$1)',
  datan2: `(Math.atan2($0,$1)/${RADIANS_PER_DEGREE})`,
  pow: 'Math.pow($0,$1)',
  hypot: 'Math.hypot($0,$1)',
  fmod: '($0%$1)',
  fabs: 'Math.abs($0)',
  fmin: 'Math.min($0,$1)',
  fmax: 'Math.max($0,$1)',
  round: '(v=$0,Math.sign(v)*Math.round(Math.abs(v)))',
  sign: 'Math.sign($0)',
};

const POLYMORPHIC_FUNCTIONS: Record<string, string> = {
  abs: 'Math.abs($0)',
  min: 'Math.min($0,$1)',
  max: 'Math.max($0,$1)',
  clamp: 'Math.min(Math.max($0,$1),$2)',
};

function createBuiltin(code: string, type?: NumberType): Builtin {
  return { arity: code.split('$').length - 1, code, type };
}

/** Each real function also has single-precision aliases: `sinf`, and `fsin` and `fsinf` as on IRIX. */
export const BUILTINS: ReadonlyMap<string, Builtin> = new Map([
  ...Object.entries(REAL_FUNCTIONS).flatMap(([name, code]) =>
    [`${name}f`, `f${name}`, `f${name}f`].map(
      (alias) => [alias, createBuiltin(`Math.fround(${code})`, 'float')] as const,
    ),
  ),
  ...Object.entries(REAL_FUNCTIONS).map(([name, code]) => [name, createBuiltin(code, 'double')] as const),
  ...Object.entries(POLYMORPHIC_FUNCTIONS).map(([name, code]) => [name, createBuiltin(code)] as const),
]);

export const CONSTANTS: ReadonlyMap<string, number> = new Map(
  Object.entries({
    pi: Math.PI,
    PI: Math.PI,
    M_PI: Math.PI,
    M_PI_2: Math.PI / 2,
    M_PI_4: Math.PI / 4,
    M_E: Math.E,
    M_SQRT2: Math.SQRT2,
    TRUE: 1,
    FALSE: 0,
    true: 1,
    false: 0,
    RAND_MAX: 2 ** 31 - 1,
  }),
);
