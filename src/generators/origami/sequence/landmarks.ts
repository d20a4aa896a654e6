import { InputError } from '../../../base/errors.ts';
import { getUnitCirclePoint } from '../../../math/scalar.ts';
import type { Vec2 } from '../../../math/vec2.ts';
import * as vec2 from '../../../math/vec2.ts';
import {
  containsPoint,
  createLine,
  EPSILON,
  getLeftNormal,
  getSignedDistance,
  intersectLines,
  type Line,
  orientLine,
} from '../plane.ts';
import { findFacetsContaining, getFoldedRing, type Stack, toFoldedPlane, toSheet } from './stack.ts';
import type { TokenStream } from './token-stream.ts';

/** A line in the folded plane and, if it is defined by mapping one point or edge to another, a point that moves. */
export interface FoldLine {
  readonly line: Line;
  readonly movingPoint?: Vec2;
}

/** Parses points and lines. A named point is a material point of the sheet, so it moves with the folds. */
export class Landmarks {
  stack: Stack;
  /** Keyed by lower-case name, in the coordinates of the unfolded sheet. */
  private readonly sheetPoints: Map<string, Vec2>;

  /** `corners` are A, B, C and D on the unfolded sheet. */
  constructor(stack: Stack, [a, b, c, d]: readonly Vec2[]) {
    const ab = vec2.midpoint(a, b);
    const bc = vec2.midpoint(b, c);
    const cd = vec2.midpoint(c, d);
    const da = vec2.midpoint(d, a);
    this.stack = stack;
    this.sheetPoints = new Map(
      Object.entries({ a, b, c, d, o: vec2.midpoint(a, c), ab, bc, cd, da, ba: ab, cb: bc, dc: cd, ad: da }),
    );
  }

  /** A named point, on the unfolded sheet. */
  parseSheetPoint(tokens: TokenStream): Vec2 {
    const names = [...this.sheetPoints.keys()];
    const displayNames = names.map((name) => name.toUpperCase());
    return this.sheetPoints.get(tokens.expect('the name of a point', names, displayNames)) as Vec2;
  }

  getPosition(sheetPoint: Vec2): Vec2 {
    return toFoldedPlane(findFacetsContaining(this.stack, sheetPoint)[0], sheetPoint);
  }

  /** `P to Q`, `P-Q to R-S`, `along P-Q`, `through P and Q`, `through P at 30` or `through P across Q-R`. */
  parseLine(tokens: TokenStream): FoldLine {
    if (tokens.accept('along')) return { line: createLine(...this.parseEdge(tokens)) };
    if (tokens.accept('through')) {
      if (['-', 'and'].includes(tokens.peek(1)))
        return { line: createLine(...this.parsePointPair(tokens, '-', 'and')) };
      const origin = this.parsePoint(tokens);
      if (tokens.expect('"and", "at" or "across"', ['at', 'across']) === 'across')
        return { line: { origin, direction: getLeftNormal(createLine(...this.parseEdge(tokens)).direction) } };
      const direction = getUnitCirclePoint(tokens.parseNumber('an angle'));
      tokens.accept('degrees');
      return { line: { origin, direction } };
    }
    if (tokens.peek(1) !== '-') {
      const [movingPoint, target] = this.parsePointPair(tokens, 'to', 'onto');
      return {
        movingPoint,
        line: {
          origin: vec2.midpoint(movingPoint, target),
          direction: getLeftNormal(createLine(movingPoint, target).direction),
        },
      };
    }
    const edge = this.parseEdge(tokens);
    if (!tokens.accept('to', 'onto')) return { line: createLine(...edge) };
    const other = this.parseEdge(tokens);
    const apex = intersectLines(createLine(...edge), createLine(...other));
    if (!apex) {
      if (Math.abs(getSignedDistance(createLine(...edge), other[0])) < EPSILON)
        tokens.throwError('the two edges are already collinear', 'Fold an edge to one that it does not lie on.');
      return {
        movingPoint: edge[0],
        line: { origin: vec2.midpoint(edge[0], other[0]), direction: createLine(...edge).direction },
      };
    }
    const [movingPoint, target] = [edge, other].map(([p, q]) =>
      vec2.distance(p, apex) > vec2.distance(q, apex) + EPSILON ? p : q,
    );
    const [from, to] = [movingPoint, target].map((end) => vec2.addScaled(apex, createLine(apex, end).direction, 1));
    return { movingPoint, line: orientLine(createLine(apex, vec2.midpoint(from, to)), movingPoint) };
  }

  /**
   * `P = middle of A-B`, `P = 0.3 from A to B` or `P = where A-B meets <line>`. The point is attached to the top layer.
   */
  parseDefinition(tokens: TokenStream): void {
    const name = tokens.peek();
    if (!/^\p{L}/u.test(name)) tokens.throwExpected('a name');
    tokens.accept(name);
    tokens.accept('=');
    const point = this.parseConstruction(tokens);
    const facet = this.stack.findLast((candidate) => containsPoint(getFoldedRing(candidate), point));
    if (!facet)
      throw new InputError(`the point ${name.toUpperCase()} misses the paper`, {
        hint: 'Define a point on the paper.',
      });
    this.sheetPoints.set(name, toSheet(facet, point));
  }

  private parseConstruction(tokens: TokenStream): Vec2 {
    if (tokens.hasNumber()) {
      const fraction = tokens.parseNumber('a fraction');
      tokens.expect('"from"', ['from']);
      return vec2.lerp(...this.parsePointPair(tokens, 'to'), fraction);
    }
    if (tokens.expect('a number, "middle" or "where"', ['middle', 'where']) === 'middle') {
      tokens.accept('of');
      return vec2.midpoint(...this.parsePointPair(tokens, '-', 'and'));
    }
    const first = this.parseLine(tokens).line;
    tokens.expect('"meets"', ['meets']);
    return (
      intersectLines(first, this.parseLine(tokens).line) ??
      tokens.throwError('the two lines are parallel', 'Use lines that intersect.')
    );
  }

  private parsePoint(tokens: TokenStream): Vec2 {
    return this.getPosition(this.parseSheetPoint(tokens));
  }

  private parseEdge(tokens: TokenStream): [Vec2, Vec2] {
    return this.parsePointPair(tokens, '-');
  }

  private parsePointPair(tokens: TokenStream, ...separators: readonly string[]): [Vec2, Vec2] {
    const names = [tokens.peek(), tokens.peek(2)].map((name) => name.toUpperCase());
    const first = this.parsePoint(tokens);
    tokens.expect(`"${separators[0]}"`, separators);
    const second = this.parsePoint(tokens);
    if (vec2.distance(first, second) < EPSILON)
      tokens.throwError(`${names.join(' and ')} coincide`, 'A line needs two distinct points.');
    return [first, second];
  }
}
