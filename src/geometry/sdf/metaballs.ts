import { formatValue, InputError } from '../../base/errors.ts';
import { checkKeys, suggestName } from '../../base/suggest.ts';
import { createInfiniteBounds, unionBounds } from '../../math/aabb.ts';
import type { Color } from '../../math/color.ts';
import type { Animated } from '../../math/keyframes.ts';
import { roundToSignificant } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import { Field, getFieldNode } from './field.ts';
import { point } from './primitives.ts';
import { createUniforms, type FieldCode } from './program.ts';

/** Per falloff, the code for the density as a function of u = 1 - r²/R², and for its derivative with respect to u. */
const FALLOFF_CODE = {
  /** 1 - 22a/9 + 17a²/9 - 4a³/9, with a = r²/R². */
  wyvill: [`u*u*(${5 / 9}+${4 / 9}*u)`, `u*(${10 / 9}+${12 / 9}*u)`],
  cubic: ['u*u*u', '3*u*u'],
  quadratic: ['u*u', '2*u'],
  nishimura: [`(u>${8 / 9}?3*u-2:1.5*(1-sqrt(1-u))**2)`, `(u>${8 / 9}?3:1.5/sqrt(1-u)-1.5)`],
  /** Blinn's Gaussian, offset so that it reaches 0 at R. */
  gaussian: [`(exp(4*u)-1)/${Math.exp(4) - 1}`, `(u>0?4*exp(4*u)/${Math.exp(4) - 1}:0)`],
} as const;

/** The name of a metaball density function. */
export type Falloff = keyof typeof FALLOFF_CODE;
/** The names of all metaball density functions. */
export const FALLOFFS = Object.keys(FALLOFF_CODE) as readonly Falloff[];

/** The slope of Wyvill's falloff at R/2, per R. Dividing by it makes the value approximately a signed distance. */
const TYPICAL_SLOPE = 19 / 12;

/** One point or skeleton that contributes density to `metaballs`. */
export interface Metaball {
  readonly center?: Animated<Vec3>;
  /** Replaces `center`: a `segment`, `polyline` or `polygon`, or any solid, such as a polyhedron from `fromMesh`. */
  readonly skeleton?: Field;
  /** The radius of influence. An isolated ball at the default threshold has its surface at half of it. Default: 1. */
  readonly radius?: Animated<number>;
  /** A negative weight makes a dent. Default: 1. */
  readonly weight?: Animated<number>;
  readonly color?: Animated<Color>;
}

/** Options of `metaballs`. */
export interface MetaballOptions {
  /** The density at the surface. Default: 0.5. */
  readonly threshold?: Animated<number>;
  readonly falloff?: Falloff;
}

const BALL_KEYS = new Set(['center', 'skeleton', 'radius', 'weight', 'color']);
const OPTION_KEYS = new Set(['threshold', 'falloff']);

/**
 * Fast paths for point metaballs: a block is accumulated ball by ball, using the separability of the squared distance,
 * and the gradient is analytic.
 */
function emitPointBallFastPaths(
  falloff: Falloff,
  prologue: string,
  emitBallLoop: (code: string) => string,
  bindGlobals: (code: string) => string,
): FieldCode['fastPaths'] {
  const [density, derivative] = FALLOFF_CODE[falloff];
  const unrollRow = (emit: (i: number) => string): string => [0, 1, 2, 3].map(emit).join('');
  const block =
    emitBallLoop(`const w=weight*unit;${unrollRow((i) => `const x${i}=(x+${i}*h-cx)*(x+${i}*h-cx)*inverse;`)}
    for(let c=0;c<4;c++){const Z=z+c*h-cz,plane=1-Z*Z*inverse;if(plane<=0)continue;
      for(let d=0;d<4;d++){const Y=y+d*h-cy,rest=plane-Y*Y*inverse,offset=16*c+4*d;
        ${unrollRow((i) => `{let u=rest-x${i};u=(u+abs(u))*0.5;out[offset+${i}]-=w*${density};}`)}}}`);
  const gradients = emitBallLoop(`const w=weight*inverse;for(let i=0;i<3*count;i+=3){
    const X=P[i]-cx,Y=P[i+1]-cy,Z=P[i+2]-cz;let u=1-(X*X+Y*Y+Z*Z)*inverse;u=(u+abs(u))*0.5;
    const g=w*${derivative};out[i]+=g*X;out[i+1]+=g*Y;out[i+2]+=g*Z;}`);
  return {
    block: `${prologue}const x=P[0],y=P[1],z=P[2],h=P[3];${bindGlobals('const unit=$1,empty=$0*$1;')}
      for(let i=0;i<64;i++)out[i]=empty;${block}}`,
    gradients: `${prologue}for(let i=0;i<3*count;i++)out[i]=0;${gradients}}`,
  };
}

/** The solid where the weighted densities of `balls` sum to more than a threshold. */
export function metaballs(balls: readonly Metaball[], options: MetaballOptions = {}): Field {
  checkKeys(options, OPTION_KEYS, 'metaballs');
  const { threshold = 0.5, falloff = 'wyvill' } = options;
  if (!FALLOFFS.includes(falloff))
    throw new InputError(`unknown falloff ${formatValue(falloff)}`, { hint: suggestName(falloff, FALLOFFS) });
  const parts = balls.map((ball, i) => {
    checkKeys(ball, BALL_KEYS, `ball ${i}`);
    const { center, skeleton = point(center), radius = 1, weight = 1, color } = ball;
    const uniforms = createUniforms(`ball ${i}`, [radius, weight], (influenceRadius: number, ballWeight: number) =>
      influenceRadius > 1e-100 ? [1 / influenceRadius ** 2, ballWeight, influenceRadius] : [1, 0, 0],
    );
    return { node: getFieldNode(color ? skeleton.color(color) : skeleton), uniforms };
  });
  const thresholdUniforms = createUniforms('the threshold', [threshold], (value: number) => {
    if (value > 0) return [value];
    throw new InputError(`the threshold is ${value}, so all of space is inside`, { hint: 'Give a number above 0.' });
  });
  const getDistanceScale = (t: number): number =>
    parts.reduce((sum, { uniforms }) => sum + uniforms.getValues(t)[2], 0) / parts.length / TYPICAL_SLOPE || 1;
  const getPositiveBalls = (t: number): typeof parts => parts.filter(({ uniforms }) => uniforms.getValues(t)[1] > 0);
  const emitDensity = (distanceSquared: string): string =>
    `let u=1-${distanceSquared}*$0;u=(u+abs(u))*0.5;const w=$1*${FALLOFF_CODE[falloff][0]};`;
  return new Field({
    color: parts.find(({ node }) => node.color)?.node.color,
    computeBounds: (t, level) =>
      level > thresholdUniforms.getValues(t)[0] * getDistanceScale(t)
        ? createInfiniteBounds()
        : unionBounds(getPositiveBalls(t).map(({ node, uniforms }) => node.computeBounds(t, uniforms.getValues(t)[2]))),
    diagnoseEmpty(t, minValue) {
      if (getPositiveBalls(t).length === 0)
        return new InputError('no ball has a positive weight and radius', {
          hint: 'Add a ball with a positive weight and radius.',
        });
      const peak = roundToSignificant(thresholdUniforms.getValues(t)[0] - minValue / getDistanceScale(t), 3);
      return new InputError(
        `its density peaks at about ${peak}, and the threshold is ${thresholdUniforms.getValues(t)[0]}`,
        {
          hint: 'Lower the threshold, or raise the weights.',
        },
      );
    },
    emit(program) {
      const isTimeVarying = thresholdUniforms.isTimeVarying || parts.some(({ uniforms }) => uniforms.isTimeVarying);
      const bindGlobals = program.bind({
        isTimeVarying,
        getValues: (t) => [thresholdUniforms.getValues(t)[0], getDistanceScale(t)],
      });
      const layouts = new Set<string | undefined>();
      const { prologue, emitEvaluation, emitPruning, emitLoop } = program.addOperands(parts, ({ node, uniforms }) => {
        const bind = program.bind(uniforms);
        const code = node.emit(program);
        const squareValue = 'v=v>0?v*v:0;';
        const [cx, cy, cz] = code.center ?? [];
        const distanceSquared = cx ? `const X=x-${cx},Y=y-${cy},Z=z-${cz};v=X*X+Y*Y+Z*Z;` : code.value + squareValue;
        layouts.add(cx && bind(`const cx=${cx},cy=${cy},cz=${cz},inverse=$0,weight=$1;`));
        return {
          value: `{${distanceSquared}}${bind(emitDensity('v'))}sum+=w;`,
          range: `{${code.range}}${bind(`let near,far;{${emitDensity('(lo>0?lo*lo:0)')}near=w;}{${emitDensity('(hi>0?hi*hi:0)')}far=w;}`)}
            N[s+j]=near;if(near>far){maxSum+=near;sum+=far;}else{maxSum+=far;sum+=near;}`,
          paint: `{${code.paint}}${squareValue}${bind(emitDensity('v'))}sum+=w;if(w>0){total+=w;red+=w*cr;green+=w*cg;blue+=w*cb;}`,
        };
      });
      const result = bindGlobals('v=($0-sum)*$1;');
      const [ball] = layouts;
      return {
        fastPaths:
          ball && layouts.size === 1
            ? emitPointBallFastPaths(falloff, prologue, (code) => emitLoop(ball + code), bindGlobals)
            : undefined,
        value: `${prologue}let sum=0;${emitEvaluation('value', '')}${result}}`,
        range: `${prologue}let sum=0,maxSum=0;${emitEvaluation('range', '')}${emitPruning('N[s+j]!==0')}${bindGlobals('lo=($0-maxSum)*$1;hi=($0-sum)*$1;')}}`,
        paint: `${prologue}let sum=0,total=1e-12,red=total*ir,green=total*ig,blue=total*ib;${emitEvaluation('paint', '')}${result}
          cr=red/total;cg=green/total;cb=blue/total;}`,
      };
    },
  });
}
