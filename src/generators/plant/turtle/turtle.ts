import { InputError } from '../../../base/errors.ts';
import { growArray } from '../../../math/arrays.ts';
import { clamp, lerp, sinCosDegrees } from '../../../math/scalar.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import * as vec3 from '../../../math/vec3.ts';
import type { Word } from '../engine/word.ts';
import {
  COLOR,
  HEADING,
  IS_JOINED,
  METADATA_SIZE,
  ORGAN,
  PARENT,
  PART_SIZE,
  Parts,
  SEGMENT,
  SIDE,
  SIDE_COUNT,
  SIZE,
  SUBTYPE,
  TYPE,
  VERTEX,
  WEIGHT,
} from './parts.ts';
import type { TurtleView } from './view.ts';

// Layout of the turtle state. H, L and U are cpfg's frame: + rotates H toward L, and & rotates it toward U. The
// `SEGMENT_` fields are the rotation-minimising frame of the last segment, which ignores rolls. The `TUBE_P`, `TUBE_H`
// and `TUBE_WIDTH` fields are the last control point of @Gs.
export const P = 0;
export const H = 3;
export const L = 6;
export const U = 9;
const SEGMENT_HEADING = 12;
const SEGMENT_SIDE = 15;
const WIDTH = 18;
const COLOR_INDEX = 19;
const ELASTICITY = 20;
const SCALE = 21;
const MIRROR = 22;
const BEARING = 23;
const CONTOUR = 24;
const TUBE_SIDES = 25;
const LAST_PART = 26;
const IS_AT_LAST_PART = 27;
const BRANCH_WEIGHT = 28;
const TUBE_P = 29;
const TUBE_H = 32;
const TUBE_WIDTH = 35;
const STATE_SIZE = 36;

export interface InterpretOptions {
  /** Per module, the weight of its effect, from 0 to 1. Default: 1. */
  readonly weights?: Float32Array;
  /** Scale factors of all lengths and of all widths. */
  readonly zoom?: number;
  readonly widthUnit?: number;
  onQuery?(index: number, state: Float64Array): void;
}

/** Turtle interpretation of a word. A word always yields the same list of parts, whatever its values and weights. */
export class Turtle {
  private readonly view: TurtleView;
  private readonly parts = new Parts();
  private readonly state = new Float64Array(STATE_SIZE);
  private readonly sinCos = new Float64Array(2);
  private stack = new Float64Array(16 * STATE_SIZE);
  /** The strip count of each @Gc, fixed at its first interpretation. */
  private readonly stripCounts = new Map<number, number>();
  private widthUnit = 1;

  constructor(view: TurtleView) {
    this.view = view;
  }

  /** The next call overwrites the result. */
  interpret(word: Word, { weights, zoom = 1, widthUnit = 1, onQuery }: InterpretOptions = {}): Parts {
    const { view, state: s, parts } = this;
    const {
      kinds,
      values,
      alphabet: { names, arities, locators },
    } = word;
    const throwError = (kind: number, problem: string, hint: string): never => {
      throw new InputError(problem, { at: locators[kind](), hint });
    };
    const commands = names.map((name) => (view.organs.has(name) || name[0] === '~' ? 'organ' : view.commands[name]));
    const polygons: { id: number; kind: number; frame: Float64Array }[] = [];
    let depth = 0;
    let polygonCount = 0;
    this.reset(zoom, widthUnit);
    for (let i = 0, offset = 0; i < word.length; offset += arities[kinds[i++]]) {
      const kind = kinds[i];
      const command = commands[kind];
      if (command === undefined) continue;
      const hasArgument = arities[kind] > 0;
      const x = hasArgument ? values[offset] : 0;
      const weight = weights ? weights[i] : 1;
      if (!Number.isFinite(x))
        throwError(
          kind,
          `the module ${names[kind]} has the non-finite parameter ${x}`,
          'Check for a division by 0 or a root of a negative number.',
        );
      const degrees = (hasArgument ? x : view.angle) * s[MIRROR];
      // Rolls and the turns of a polygon outline define an organ's shape, so they are weighted relative to their
      // branch.
      const relativeWeight = s[BRANCH_WEIGHT] > 0 ? Math.min(1, weight / s[BRANCH_WEIGHT]) : 1;
      const weightedDegrees = degrees * (polygons.length > 0 ? relativeWeight : weight);
      switch (command) {
        case 'draw':
        case 'drawOnly':
        case 'move':
        case 'moveOnly': {
          const addsVertex = polygons.length > 0 && (command === 'draw' || command === 'move');
          if (view.isTropismBeforeMove) this.applyTropism(weight);
          this.moveForward(
            (hasArgument ? x : 1) * weight * s[SCALE],
            weight,
            !addsVertex && (command === 'draw' || command === 'drawOnly'),
          );
          if (addsVertex) this.addVertex(polygons[polygons.length - 1], weight);
          if (!view.isTropismBeforeMove) this.applyTropism(weight);
          break;
        }
        case 'left':
          this.rotateDegrees(H, L, weightedDegrees);
          break;
        case 'right':
          this.rotateDegrees(H, L, -weightedDegrees);
          break;
        case 'pitchDown':
          this.rotateDegrees(H, U, weightedDegrees);
          break;
        case 'pitchUp':
          this.rotateDegrees(H, U, -weightedDegrees);
          break;
        case 'rollRight':
          this.rotateDegrees(L, U, degrees * relativeWeight);
          break;
        case 'rollLeft':
          this.rotateDegrees(L, U, -degrees * relativeWeight);
          break;
        case 'turnAround':
          this.rotateDegrees(
            H,
            L,
            view.turnAroundAngle * (s[MIRROR] < 0 ? -1 : 1) * (polygons.length > 0 ? relativeWeight : weight),
          );
          break;
        case 'push':
          if (depth === this.stack.length) this.stack = growArray(this.stack, 0);
          this.stack.set(s, depth);
          depth += STATE_SIZE;
          s[BRANCH_WEIGHT] = weight;
          break;
        case 'pop':
          depth -= STATE_SIZE;
          for (let n = 0, { stack } = this; n < STATE_SIZE; n++) s[n] = stack[depth + n];
          break;
        case 'decreaseWidth':
        case 'increaseWidth': {
          const step = (command === 'increaseWidth' ? 1 : -1) * view.widthStep;
          s[WIDTH] = Math.max(0, lerp(s[WIDTH], hasArgument ? (x * s[SCALE]) / zoom : s[WIDTH] + step, weight));
          break;
        }
        case 'nextColor':
          s[COLOR_INDEX] = lerp(s[COLOR_INDEX], hasArgument ? x : s[COLOR_INDEX] + view.colorStep, weight);
          break;
        case 'previousColor':
          s[COLOR_INDEX] = lerp(s[COLOR_INDEX], hasArgument ? x : s[COLOR_INDEX] - view.colorStep, weight);
          break;
        case 'elasticity':
          s[ELASTICITY] = lerp(s[ELASTICITY], hasArgument ? x : s[ELASTICITY] + view.elasticityStep, weight);
          break;
        case 'organ':
          if (names[kind][0] === '~' && !view.organs.has(names[kind]))
            throwError(
              kind,
              `the surface ${names[kind]} is not defined`,
              'Declare it in the view with `surface:` or `leaf:`, or pass it with --meshes.',
            );
          this.addOrgan(names[kind], kind, values, offset, arities[kind], weight);
          break;
        case 'open':
          polygons.push({ id: polygonCount++, kind, frame: s.slice(H, U) });
          break;
        case 'close':
          if (!polygons.pop()) throwError(kind, 'unmatched "}"', 'Balance the braces.');
          break;
        case 'vertex':
          if (polygons.length > 0) this.addVertex(polygons[polygons.length - 1], weight);
          break;
        case 'query':
          onQuery?.(i, s);
          break;
        case 'scale':
          s[SCALE] = lerp(s[SCALE], (hasArgument ? x : 1) * zoom, weight);
          break;
        case 'scaleUp':
          s[SCALE] *= Math.abs(hasArgument ? x : view.scaleStep) ** weight;
          break;
        case 'scaleDown':
          s[SCALE] /= Math.abs(hasArgument ? x : view.scaleStep) ** weight;
          break;
        case 'contour':
          if (x !== 0 && weight === 1 && !view.contours.has(Math.round(x)))
            throwError(kind, `the contour ${x} is not defined`, 'Declare it in the view with `contour:`.');
          if (weight > 0) s[CONTOUR] = Math.round(x);
          break;
        default:
          this.executeRareCommand(command, Array.from(values.subarray(offset, offset + arities[kind])), weight, i);
      }
    }
    if (polygons.length > 0) throwError(polygons[0].kind, 'unmatched "{"', 'Add "}".');
    return parts;
  }

  /** Executes the infrequent commands, outside the hot loop. */
  private executeRareCommand(command: string, args: readonly number[], weight: number, index: number): void {
    const { state: s, view } = this;
    const [x = 0, y = 0, z = 0] = args;
    const heading = vec3.fromArray(s, 1);
    if (command === 'mirror') s[MIRROR] *= 1 - 2 * weight;
    else if (command === 'addColor' || command === 'subtractColor')
      s[COLOR_INDEX] += command === 'addColor' ? weight * x : -weight * x;
    else if (command === 'bearingLeft' || command === 'bearingRight')
      s[BEARING] += (command === 'bearingLeft' ? weight : -weight) * x * s[MIRROR];
    else if (command === 'bearingDraw' || command === 'bearingMove') {
      sinCosDegrees(s[BEARING], this.sinCos, 0);
      s.set([this.sinCos[1], this.sinCos[0], 0], H);
      this.moveForward(weight * s[SCALE], weight, command === 'bearingDraw');
      s.set(heading, H);
    } else if (command === 'level' || command === 'setHeading') {
      const newHeading =
        command === 'setHeading'
          ? vec3.normalize(vec3.lerp(heading, vec3.normalize([x, y, z], heading), weight), heading)
          : heading;
      const horizontalLeft = vec3.normalize(vec3.cross([0, 1, 0], newHeading), vec3.fromArray(s, 2));
      const targetLeft =
        args.length >= 6
          ? vec3.cross(newHeading, vec3.fromArray(args, 1))
          : command === 'level'
            ? horizontalLeft
            : vec3.fromArray(s, 2);
      const left = vec3.perpendicular(
        newHeading,
        vec3.add(vec3.lerp(vec3.fromArray(s, 2), targetLeft, weight), vec3.scale(vec3.fromArray(s, 3), 1e-6)),
      );
      s.set([...newHeading, ...left, ...vec3.cross(left, newHeading)], H);
    } else if (command === 'moveTo') {
      s.set(vec3.lerp(vec3.fromArray(s, 0), [x, y, z], weight), P);
      s[IS_AT_LAST_PART] = 0;
    } else if (command === 'sides') s[TUBE_SIDES] = weight > 0 ? clamp(Math.round(x), 0, 64) : s[TUBE_SIDES];
    else if (command === 'tropism') s[ELASTICITY] = lerp(s[ELASTICITY], y, weight);
    else if (command.startsWith('tropism'))
      s[ELASTICITY] += (command === 'tropismUp' ? weight : -weight) * (args[1] ?? view.elasticityStep);
    else {
      const isContinuation = command !== 'tubeStart' && s[TUBE_WIDTH] >= 0;
      if (isContinuation)
        this.addStrips(
          this.stripCounts.getOrInsertComputed(index, () => clamp(Math.round(x), 1, 64)),
          weight,
        );
      s.copyWithin(TUBE_P, P, L);
      s[TUBE_WIDTH] = command === 'tubeEnd' ? -1 : s[WIDTH];
    }
  }

  private reset(zoom: number, widthUnit: number): void {
    const { state: s, view } = this;
    s.fill(0).set(view.startsAlongX ? [1, 0, 0, 0, 1, 0, 0, 0, -1] : [0, 1, 0, -1, 0, 0, 0, 0, -1], H);
    s.copyWithin(SEGMENT_HEADING, H, U).set(
      [view.width, view.color, view.elasticity, view.scale * zoom, 1, 0, 0, view.sides, -1, 0, 1],
      WIDTH,
    );
    s[TUBE_WIDTH] = -1;
    this.parts.count = 0;
    this.widthUnit = widthUnit;
  }

  private rotateDegrees(from: number, toward: number, degrees: number): void {
    if (degrees === 0) return;
    sinCosDegrees(degrees, this.sinCos, 0);
    this.rotate(from, toward, this.sinCos[0], this.sinCos[1]);
  }

  private rotate(from: number, toward: number, sine: number, cosine: number): void {
    const s = this.state;
    for (let n = 0; n < 3; n++) {
      const a = s[from + n];
      s[from + n] = cosine * a + sine * s[toward + n];
      s[toward + n] = cosine * s[toward + n] - sine * a;
    }
  }

  private applyTropism(weight: number): void {
    const {
      state: s,
      view: { tropism: t },
    } = this;
    for (let axis = U; axis >= L && s[ELASTICITY] * weight !== 0; axis -= 3) {
      const sine = clamp(s[ELASTICITY] * weight * (t[0] * s[axis] + t[1] * s[axis + 1] + t[2] * s[axis + 2]), -1, 1);
      this.rotate(H, axis, sine, Math.sqrt(1 - sine * sine));
    }
  }

  /** Adds a part at the turtle's position, with the heading and side at `frame[frameOffset]`. */
  private addPart(type: number, subtype: number, frame: Float64Array, frameOffset: number, weight: number): number {
    const s = this.state;
    const part = this.parts.add();
    const { numbers, metadata } = this.parts;
    const offset = PART_SIZE * part;
    for (let n = 0; n < 3; n++) numbers[offset + n] = s[P + n];
    for (let n = 0; n < 6; n++) numbers[offset + HEADING + n] = frame[frameOffset + n];
    numbers[offset + COLOR] = s[COLOR_INDEX];
    numbers[offset + WEIGHT] = weight;
    metadata[METADATA_SIZE * part + TYPE] = type;
    metadata[METADATA_SIZE * part + PARENT] = s[LAST_PART];
    metadata[METADATA_SIZE * part + IS_JOINED] = s[IS_AT_LAST_PART];
    metadata[METADATA_SIZE * part + SUBTYPE] = subtype;
    metadata[METADATA_SIZE * part + SIDE_COUNT] = s[TUBE_SIDES];
    if (type === ORGAN) return offset;
    s[LAST_PART] = part;
    s[IS_AT_LAST_PART] = Number(type === SEGMENT);
    return offset;
  }

  private setSize(offset: number, x: number, y: number, z: number): void {
    const { numbers } = this.parts;
    numbers[offset + SIZE] = x;
    numbers[offset + SIZE + 1] = y;
    numbers[offset + SIZE + 2] = z;
  }

  private moveForward(step: number, weight: number, isDrawn: boolean): void {
    const s = this.state;
    if (isDrawn) {
      // Parallel-transports the side vector from the last heading to this one.
      const denominator =
        1 + s[H] * s[SEGMENT_HEADING] + s[H + 1] * s[SEGMENT_HEADING + 1] + s[H + 2] * s[SEGMENT_HEADING + 2];
      const reflection =
        (s[H] * s[SEGMENT_SIDE] + s[H + 1] * s[SEGMENT_SIDE + 1] + s[H + 2] * s[SEGMENT_SIDE + 2]) / denominator;
      for (let n = 0; n < 3; n++) {
        s[SEGMENT_SIDE + n] =
          denominator < 1e-3 || s[CONTOUR]
            ? s[L + n]
            : s[SEGMENT_SIDE + n] - reflection * (s[H + n] + s[SEGMENT_HEADING + n]);
        s[SEGMENT_HEADING + n] = s[H + n];
      }
      const offset = this.addPart(SEGMENT, s[CONTOUR], s, SEGMENT_HEADING, weight);
      if (step < 0) for (let n = 0; n < 3; n++) this.parts.numbers[offset + HEADING + n] *= -1;
      this.setSize(offset, s[WIDTH] * this.widthUnit, Math.abs(step), s[WIDTH] * this.widthUnit);
    } else s[IS_AT_LAST_PART] = 0;
    for (let n = 0; n < 3; n++) s[P + n] += step * s[H + n];
  }

  private addVertex({ id, frame }: { id: number; frame: Float64Array }, weight: number): void {
    this.setSize(this.addPart(VERTEX, id, frame, 0, weight), 0, 0, 0);
  }

  private addOrgan(
    name: string,
    kind: number,
    values: Float64Array,
    valueOffset: number,
    arity: number,
    weight: number,
  ): void {
    const s = this.state;
    const offset = this.addPart(ORGAN, kind, s, H, weight);
    const factor = weight * (arity === 0 && name[0] === '@' ? s[WIDTH] * this.widthUnit : s[SCALE]);
    const x = factor * (arity > 0 ? values[valueOffset] : 1);
    const y = arity < 3 ? x : factor * values[valueOffset + 1];
    this.setSize(offset, x, y, arity < 3 ? x : factor * values[valueOffset + 2]);
    if (name === '@o') this.parts.numbers.set([0, 1, 0, 1, 0, 0], offset + HEADING);
    const end = this.view.organs.get(name)?.end;
    if (!end) return;
    for (let n = 0; n < 3; n++) s[P + n] += x * (end[0] * s[L + n] + end[1] * s[H + n] + end[2] * s[U + n]);
    s[IS_AT_LAST_PART] = 0;
  }

  /** Adds segments along the Hermite curve from the tube's last control point to the turtle. */
  private addStrips(count: number, weight: number): void {
    const s = this.state;
    const from = vec3.fromArray(s.subarray(TUBE_P), 0);
    const to = vec3.fromArray(s, 0);
    const startTangent = vec3.fromArray(s.subarray(TUBE_H), 0);
    const endTangent = vec3.fromArray(s, 1);
    const tangentLength = 1.2 * vec3.distance(from, to);
    const evaluateCurve = (u: number): Vec3 =>
      vec3.add(
        vec3.lerp(from, to, u * u * (3 - 2 * u)),
        vec3.scale(
          vec3.subtract(vec3.scale(startTangent, 1 - u), vec3.scale(endTangent, u)),
          tangentLength * u * (1 - u),
        ),
      );
    const getWidth = (u: number): number => lerp(s[TUBE_WIDTH], s[WIDTH], u) * this.widthUnit;
    for (let n = 0; n < count; n++) {
      const chord = vec3.subtract(evaluateCurve((n + 1) / count), evaluateCurve(n / count));
      const heading = vec3.normalize(chord, endTangent);
      s[IS_AT_LAST_PART] = Number(
        s[LAST_PART] >= 0 && this.parts.metadata[METADATA_SIZE * s[LAST_PART] + SUBTYPE] === s[CONTOUR],
      );
      const offset = this.addPart(SEGMENT, s[CONTOUR], s, H, weight);
      this.parts.numbers.set([...evaluateCurve(n / count), ...heading], offset);
      this.parts.numbers.set(vec3.perpendicular(heading, vec3.fromArray(s, 2)), offset + SIDE);
      this.setSize(offset, getWidth(n / count), vec3.length(chord), getWidth((n + 1) / count));
    }
  }
}
