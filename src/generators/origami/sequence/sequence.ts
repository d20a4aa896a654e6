import { InputError, isInputError } from '../../../base/errors.ts';
import { computeSignedArea } from '../../../geometry/polygon/outline.ts';
import { identityAffine } from '../../../math/affine.ts';
import type { Vec2 } from '../../../math/vec2.ts';
import { computeMaxStrain, type Motion } from '../motion.ts';
import { clipRing, isOnLine, type Line, orientLine, reverseLine } from '../plane.ts';
import { Landmarks } from './landmarks.ts';
import { createModelRotation, createMotion, createSimpleFold, type Move } from './moves.ts';
import { createReverseFold } from './reverse-fold.ts';
import { createSquashOrPetalFold } from './squash-petal.ts';
import { getFoldedRing, hasValidLayerOrder, type Stack, transformFacets } from './stack.ts';
import { TokenStream } from './token-stream.ts';

const MAX_FACES = 1024;

const VERBS = ['valley', 'mountain', 'crease', 'inside', 'outside', 'squash', 'petal', 'turn', 'rotate'] as const;
/** The keyword of a folding instruction. */
export type FoldVerb = (typeof VERBS)[number];

/** One executed instruction of a folding sequence. */
export interface Fold {
  readonly verb: FoldVerb;
  /** The 1-based line number in the source text. */
  readonly line: number;
  /** Undefined if it belongs to the same step as the one before. */
  readonly caption?: string;
  readonly motion: Motion;
  /** The number of faces after this fold. */
  readonly faces: number;
}

/** The result of `foldSequence`. */
export interface FoldedSequence {
  readonly title?: string;
  readonly folds: readonly Fold[];
  /** The finished model, as a constant motion. */
  readonly finished: Motion;
}

const CAPTIONS: Readonly<Record<FoldVerb, string>> = {
  valley: 'Valley fold',
  mountain: 'Mountain fold',
  crease: 'Fold and unfold',
  inside: 'Inside reverse fold',
  outside: 'Outside reverse fold',
  squash: 'Squash fold',
  petal: 'Petal fold',
  turn: 'Turn over',
  rotate: 'Rotate',
};

/** `paper [square | diamond | 3 by 2] [coloured side up]`. The longer side is 1, and the corners run clockwise. */
function parsePaper(tokens?: TokenStream): Landmarks {
  const isSize = (value: number): boolean => value > 0 && Number.isFinite(value);
  const isDiamond = tokens?.accept('square', 'diamond') === 'diamond';
  let width = 1;
  let height = 1;
  if (tokens?.hasNumber()) {
    width = tokens.parseNumber('a width', isSize);
    tokens.expect('"by"', ['by', 'x', '×']);
    height = tokens.parseNumber(
      'a height within 100 times the width',
      (value) => value / width >= 0.01 && value / width <= 100,
    );
  }
  tokens?.accept(',');
  const isColored = /^colo/.test(tokens?.accept('coloured', 'colored', 'colour', 'color', 'white') ?? '');
  for (const word of ['side', 'up']) tokens?.accept(word);
  const [x, y] = [width, height].map((side) => side / Math.max(width, height) / 2);
  const ring: Vec2[] = [
    [x, y],
    [-x, y],
    [-x, -y],
    [x, -y],
  ];
  let stack: Stack = [{ ring, transform: identityAffine() }];
  if (!isColored) stack = transformFacets(stack, Float64Array.of(-1, 0, 0, 0, 1, 0, 0, 0, -1, 0, 0, 0));
  if (isDiamond) stack = createModelRotation(stack, [0, 0, 1], -45).after;
  return new Landmarks(stack, isColored ? [ring[1], ring[0], ring[3], ring[2]] : ring);
}

/** Directs `line` so that the smaller part of the paper is on its left. */
function orientToSmallerSide(stack: Stack, line: Line): Line {
  const getLeftArea = (candidate: Line): number =>
    stack.reduce((sum, facet) => sum + Math.abs(computeSignedArea(clipRing(getFoldedRing(facet), candidate) ?? [])), 0);
  return getLeftArea(line) <= getLeftArea(reverseLine(line)) + 1e-9 ? line : reverseLine(line);
}

function orientToPoint(tokens: TokenStream, landmarks: Landmarks, line: Line, sheetPoint: Vec2): Line {
  const point = landmarks.getPosition(sheetPoint);
  if (isOnLine(line, point))
    tokens.throwError('the moving point lies on the fold line', 'Name a point that is not on the line.');
  return orientLine(line, point);
}

function checkFlat(stack: Stack): void {
  if (stack.some(({ bend }) => bend))
    throw new InputError('the model no longer lies flat', {
      hint: 'After a fold "by" less than 180 degrees, only more of those and turns may follow.',
    });
}

/** The maximum strain that is attributed to the flexing of real paper. */
const MAX_FLEX_STRAIN = 0.05;

function checkStrain(motion: Motion): void {
  const strain = computeMaxStrain(motion, 20);
  if (strain > MAX_FLEX_STRAIN)
    throw new InputError(`the flap cannot open without stretching the paper by ${Math.round(100 * strain)}%`, {
      hint: 'Reverse the flap before the folds that hold it closed, or nearer its tip.',
    });
}

function readSimpleFold(verb: FoldVerb, tokens: TokenStream, landmarks: Landmarks): Move {
  const sign =
    verb === 'mountain' || (verb === 'crease' && tokens.accept('valley', 'mountain') === 'mountain') ? -1 : 1;
  const { line: parsedLine, movingPoint } = landmarks.parseLine(tokens);
  let line = movingPoint ? orientLine(parsedLine, movingPoint) : orientToSmallerSide(landmarks.stack, parsedLine);
  let flap: Vec2 | undefined;
  let layers: number | undefined;
  let degrees = 180;
  while (tokens.peek()) {
    if (tokens.hasNumber()) {
      layers = tokens.parseNumber('a whole number of layers', (value) => Number.isInteger(value) && value > 0);
      tokens.expect('"layers"', ['layer', 'layers']);
      continue;
    }
    const option = tokens.expect('"flap", "moving", "by" or a number of layers', ['flap', 'moving', 'by', ',']);
    if (option === 'by') {
      degrees = tokens.parseNumber('an angle above 0 and up to 180', (value) => value > 0 && value <= 180);
      tokens.accept('degrees');
    } else if (option !== ',') {
      const sheetPoint = landmarks.parseSheetPoint(tokens);
      line = orientToPoint(tokens, landmarks, parsedLine, sheetPoint);
      if (option === 'flap') flap = sheetPoint;
    }
  }
  if (degrees === 180) checkFlat(landmarks.stack);
  return createSimpleFold(landmarks.stack, { line, sign, flap, layers, degrees, unfolds: verb === 'crease' });
}

function readMove(verb: FoldVerb, tokens: TokenStream, landmarks: Landmarks): Move {
  const { stack } = landmarks;
  if (verb === 'turn') {
    tokens.expect('"over"', ['over']);
    return createModelRotation(stack, tokens.accept('upward', 'upwards') ? [-1, 0, 0] : [0, -1, 0], 180);
  }
  if (verb === 'rotate') {
    const degrees = tokens.parseNumber('an angle');
    tokens.accept('degrees');
    const isClockwise = tokens.accept('clockwise', 'anticlockwise', 'counterclockwise') === 'clockwise';
    return createModelRotation(stack, [0, 0, 1], isClockwise ? -degrees : degrees);
  }
  if (verb === 'inside' || verb === 'outside') tokens.accept('reverse');
  tokens.accept('fold');
  if (verb === 'valley' || verb === 'mountain' || verb === 'crease') return readSimpleFold(verb, tokens, landmarks);
  checkFlat(stack);
  // In "A to B" the first point is both the flap's tip and part of the line.
  const isTipInLine = ['to', 'onto', '-'].includes(tokens.peek(1));
  const tip = landmarks.parseSheetPoint(isTipInLine ? new TokenStream(tokens.peek(), {}) : tokens);
  const line = orientToPoint(tokens, landmarks, landmarks.parseLine(tokens).line, tip);
  const move =
    verb === 'squash' || verb === 'petal'
      ? createSquashOrPetalFold(stack, line, tip, verb)
      : createReverseFold(stack, line, tip, verb === 'inside');
  if (move.after.length <= MAX_FACES && !hasValidLayerOrder(move.after))
    throw new InputError('the fold would make the paper self-intersect', {
      hint: 'Other layers obstruct the flap. Fold them aside first, or turn the model over.',
    });
  return move;
}

/** Executes instructions one at a time. A fold that is rejected leaves the paper unchanged. */
export class SequenceInterpreter {
  readonly folds: Fold[] = [];
  title: string | undefined;
  landmarks = parsePaper();

  execute(row: string, location: { readonly file?: string; readonly line: number }): void {
    const [, instruction, rawCaption] = /^([^:#]*)(?::(.*))?/.exec(row) as RegExpExecArray;
    const caption = rawCaption?.trim() || undefined;
    const tokens = new TokenStream(instruction, location);
    if (!tokens.peek()) return;
    try {
      if (tokens.peek(1) === '=') this.landmarks.parseDefinition(tokens);
      else if (this.folds.length === 0 && tokens.accept('paper')) {
        this.landmarks = parsePaper(tokens);
        this.title = caption;
      } else this.executeFold(tokens, location.line, caption);
      if (tokens.peek()) tokens.throwExpected('the end of the line', 'Put a colon before a caption.');
    } catch (error) {
      throw isInputError(error) ? error.within(location) : error;
    }
  }

  private executeFold(tokens: TokenStream, line: number, caption: string | undefined): void {
    const { folds, landmarks } = this;
    const isContinuation = tokens.accept('and') && folds.length > 0;
    const verb = tokens.expect('a kind of fold', VERBS) as FoldVerb;
    const move = readMove(verb, tokens, landmarks);
    const faceCount = move.after.length;
    if (faceCount > MAX_FACES)
      throw new InputError(`the fold makes ${faceCount} faces, and the limit is ${MAX_FACES}`, {
        hint: 'Fold fewer layers.',
      });
    const motion = createMotion(landmarks.stack, move);
    if (move.pieces.some(({ isFlexing }) => isFlexing)) checkStrain(motion);
    folds.push({
      verb,
      line,
      faces: faceCount,
      motion,
      caption: caption ?? (isContinuation ? undefined : CAPTIONS[verb]),
    });
    landmarks.stack = move.after.map(({ ring, transform, bend }) => ({ ring, transform, bend }));
  }
}

/** Executes a folding sequence, one instruction per line. docs/generators/origami.md defines the language. */
export function foldSequence(text: string, file?: string): FoldedSequence {
  const interpreter = new SequenceInterpreter();
  for (const [i, row] of text.split(/\r\n?|\n/).entries()) interpreter.execute(row, { file, line: i + 1 });
  const { folds, title, landmarks } = interpreter;
  if (folds.length === 0)
    throw new InputError('the sequence has no folds', {
      at: { file },
      hint: 'Write one instruction per line, such as "valley A to C".',
    });
  const { stack } = landmarks;
  return {
    title,
    folds,
    finished: createMotion(stack, { pieces: stack, after: stack, getTransforms: () => () => undefined }),
  };
}
