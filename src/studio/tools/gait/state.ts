import { computed } from '@preact/signals';
import { isInputError } from '../../../base/errors.ts';
import { hasExtension } from '../../../base/files.ts';
import { checkGround } from '../../../generators/gait/ground-check.ts';
import type { Splines } from '../../../generators/gait/splines.ts';
import { Stride } from '../../../generators/gait/stride.ts';
import { resolveStrideOptions, STYLES, type StyleName } from '../../../generators/gait/styles.ts';
import { readSplines, writeSplines } from '../../../generators/gait/w-file.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import { createLegShape } from '../../../rig/leg-shape.ts';
import { paramBindings } from '../../state/bindings.ts';
import { textFiles } from '../../state/editing.ts';
import { problem, report } from '../../state/engine.ts';

/** Indexed by spline row. */
export const ROW_COLORS = ['#e5484d', '#f08c00', '#3b82f6', '#12a594', '#a35be0'];

/** The open .w file, or the default file of the style. */
const splineFile = computed(() => textFiles.value.find(({ path }) => hasExtension(path, '.w')));

export const splines = computed<Splines | undefined>(() => {
  try {
    return (
      splineFile.value &&
      readSplines({ path: splineFile.value.path, bytes: new TextEncoder().encode(splineFile.value.text) })
    );
  } catch (error) {
    // The viewport displays the error.
    if (isInputError(error)) return undefined;
    throw error;
  }
});

export function setSplines({ kind, rows }: Splines): void {
  splineFile.value?.write(
    writeSplines({ kind, rows: rows.map((row) => row.map((value) => Number(value.toFixed(1)))) }),
  );
}

export const paramValues = computed(() =>
  Object.fromEntries(
    paramBindings.value.map(({ id, info, isSet, value }) => [id, isSet || !info.optional ? value : undefined]),
  ),
);

/** The humanoid's stride, as the generator computes it. */
export const stride = computed(() => {
  const { style, legLength } = paramValues.value;
  if (!splines.value || problem.value || !Object.hasOwn(STYLES, String(style))) return undefined;
  return new Stride(
    splines.value,
    resolveStrideOptions(STYLES[style as StyleName], createLegShape(legLength as number), paramValues.value),
  );
});

export const violations = computed(() => (stride.value ? checkGround(stride.value) : []));

/** The time-dependent fields of the report. */
export const frameReport = computed(() => report.value as { step?: number; ankles?: Vec3[]; forward?: Vec3 });
