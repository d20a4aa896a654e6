import type { SourceText } from '../../base/text.ts';
import type { Field } from '../../geometry/sdf/field.ts';
import { createFunctionField, type FunctionOptions } from '../../geometry/sdf/host-fields.ts';
import { compileExpression } from '../../script/script.ts';

/** The solid where a function, or a formula such as `x*x + y*y + z*z - 1`, of x, y, z and t is negative. */
export function fromFunction(
  source: string | SourceText | ((x: number, y: number, z: number, t: number) => number),
  options: FunctionOptions = {},
): Field {
  const evaluate = typeof source === 'function' ? source : compileExpression(source, ['x', 'y', 'z', 't']);
  return createFunctionField(evaluate, options);
}
