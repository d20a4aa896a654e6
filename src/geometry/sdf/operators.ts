import { InputError } from '../../base/errors.ts';
import { createInfiniteBounds, intersectBounds, isEmptyBounds, unionBounds } from '../../math/aabb.ts';
import { type Color, mixColors, toLinear } from '../../math/color.ts';
import { type Animated, isAnimated, sampler } from '../../math/keyframes.ts';
import { clamp } from '../../math/scalar.ts';
import { createUniforms, emitAllModes, type FieldNode, type Uniforms } from './program.ts';

// Field nodes that transform or combine values.

/**
 * The code `value` transforms `v`, the code `range` transforms `lo` and `hi`, and `bounds` computes the AABB of the new
 * node.
 */
function mapValues(
  child: FieldNode,
  uniforms: Uniforms,
  value: string,
  range: string,
  computeBounds: FieldNode['computeBounds'],
): FieldNode {
  return {
    color: child.color,
    computeBounds,
    emit(program) {
      const bind = program.bind(uniforms);
      const code = child.emit(program);
      return emitAllModes((mode) => `{${code[mode]}}{${bind(mode === 'range' ? range : value)}}`);
    },
  };
}

export function createComplementNode(child: FieldNode): FieldNode {
  const noUniforms = createUniforms('an inverse', [], () => []);
  return mapValues(child, noUniforms, 'v=-v;', 'const low=lo;lo=-hi;hi=-low;', createInfiniteBounds);
}

export function createOffsetNode(child: FieldNode, distance: Animated<number>): FieldNode {
  const uniforms = createUniforms('an offset', [distance], (value: number) => [value]);
  return mapValues(child, uniforms, 'v-=$0;', 'lo-=$0;hi-=$0;', (t, level) =>
    child.computeBounds(t, level + uniforms.getValues(t)[0]),
  );
}

export function createShellNode(child: FieldNode, thickness: Animated<number>): FieldNode {
  const uniforms = createUniforms('a shell', [thickness], (value: number) => [value / 2]);
  const range = 'const low=max(lo,-hi,0);hi=max(hi,-lo)-$0;lo=low-$0;';
  return mapValues(child, uniforms, 'v=abs(v)-$0;', range, (t, level) =>
    child.computeBounds(t, level + uniforms.getValues(t)[0]),
  );
}

export function createColorNode(child: FieldNode, color: Animated<Color>): FieldNode {
  const getColor = sampler<Color>(color, mixColors);
  const uniforms = { isTimeVarying: isAnimated(color), getValues: (t: number) => toLinear(getColor(t)) };
  uniforms.getValues(0);
  return {
    ...child,
    color: child.color ?? color,
    emit(program) {
      program.hasColors = true;
      const bind = program.bind(uniforms);
      const code = child.emit(program);
      return { ...code, paint: `{${bind('const ir=$0,ig=$1,ib=$2;')}${code.paint}}` };
    },
  };
}

export function createMorphNode(from: FieldNode, to: FieldNode, amount: Animated<number>): FieldNode {
  const uniforms = createUniforms('a morph', [amount], (value: number) => [clamp(value)]);
  const results = { value: ['v'], range: ['lo', 'hi'], paint: ['v', 'cr', 'cg', 'cb'] };
  return {
    color: from.color ?? to.color,
    computeBounds: (t, level) => unionBounds([from.computeBounds(t, level), to.computeBounds(t, level)]),
    emit(program) {
      const bind = program.bind(uniforms);
      const first = from.emit(program);
      const second = to.emit(program);
      return emitAllModes((mode) => {
        const save = results[mode].map((name) => `const ${name}0=${name};`).join('');
        const blend = results[mode].map((name) => `${name}=${name}0*(1-$0)+${name}*$0;`).join('');
        return `{${first[mode]}}{${save}{${second[mode]}}${bind(blend)}}`;
      });
    },
  };
}

/**
 * The smooth minimum of `count` numbers from `N[offset]`: the minimum of Σ w·d + k/2 (Σ w² - 1) over weights that sum
 * to 1. For two numbers it is the usual quadratic blend. For more it is order-independent, and a number that exceeds
 * the minimum by `k` or more has zero weight, so it can be pruned exactly. `writeWeights` replaces the numbers with
 * their weights.
 */
export function computeSmoothMin(
  N: Float64Array,
  offset: number,
  count: number,
  k: number,
  writeWeights: boolean,
): number {
  let min = N[offset];
  for (let i = offset + 1; i < offset + count; i++) if (N[i] < min) min = N[i];
  if (k === 0 || count === 1) {
    for (let i = offset; writeWeights && i < offset + count; i++) N[i] = N[i] === min ? 1 : 0;
    return min;
  }
  if (count === 2 && !writeWeights) {
    const overlap = k - Math.abs(N[offset] - N[offset + 1]);
    return overlap > 0 ? min - (overlap * overlap) / (4 * k) : min;
  }
  let cutoff = k;
  for (let previousCount = count + 1; ;) {
    let sum = k;
    let activeCount = 0;
    for (let i = offset; i < offset + count; i++) {
      if (N[i] - min >= cutoff) continue;
      sum += N[i] - min;
      activeCount++;
    }
    if (activeCount >= previousCount) break;
    previousCount = activeCount;
    cutoff = sum / activeCount;
  }
  let result = min - k / 2;
  for (let i = offset; i < offset + count; i++) {
    const weight = N[i] - min < cutoff ? (cutoff - (N[i] - min)) / k : 0;
    result += weight * (N[i] - min + (k / 2) * weight);
    if (writeWeights) N[i] = weight;
  }
  return result;
}

function createBlendRadius(smooth: Animated<number>): Uniforms {
  return createUniforms('a smooth join', [smooth], (value: number) => [Math.max(0, value)]);
}

export function createUnionNode(children: readonly FieldNode[], smooth: Animated<number>): FieldNode {
  if (children.length === 0)
    throw new InputError('the list of fields to join is empty', { hint: 'Give at least one field.' });
  const uniforms = createBlendRadius(smooth);
  return {
    color: children.find((child) => child.color)?.color,
    computeBounds: (t, level) =>
      unionBounds(children.map((child) => child.computeBounds(t, level + uniforms.getValues(t)[0] / 2))),
    emit(program) {
      const k = program.bind(uniforms)('$0');
      const { prologue, emitEvaluation, emitPruning } = program.addOperands(children, (child) => child.emit(program));
      return {
        value: `${prologue}${emitEvaluation('value', 'N[s+j]=v;')}if(n>1)v=softMin(N,s,n,${k},false);}`,
        range: `${prologue}let top=Infinity;${emitEvaluation('range', 'N[s+j]=lo;N[s+n+j]=hi;if(hi<top)top=hi;')}
          ${emitPruning(`N[s+j]<=top+${k}||N[s+n+j]===top`)}lo=softMin(N,s,n,${k},false);hi=softMin(N,s+n,n,${k},false);}`,
        paint: `${prologue}${emitEvaluation('paint', 'N[s+j]=v;N[s+n+j]=cr;N[s+2*n+j]=cg;N[s+3*n+j]=cb;')}
          v=softMin(N,s,n,${k},true);let total=0;cr=cg=cb=0;
          for(let j=s;j<s+n;j++){total+=N[j];cr+=N[j]*N[j+n];cg+=N[j]*N[j+2*n];cb+=N[j]*N[j+3*n];}
          cr/=total;cg/=total;cb/=total;}`,
      };
    },
  };
}

export function createIntersectionNode(children: readonly FieldNode[], smooth: Animated<number>): FieldNode {
  const computeBounds: FieldNode['computeBounds'] = (t, level) =>
    intersectBounds(children.map((child) => child.computeBounds(t, level)));
  return {
    ...createComplementNode(createUnionNode(children.map(createComplementNode), smooth)),
    computeBounds,
    diagnoseEmpty: (t) =>
      isEmptyBounds(computeBounds(t, 0))
        ? new InputError('the parts of its intersection do not overlap', {
            hint: 'Move the parts so that they overlap.',
          })
        : undefined,
  };
}
