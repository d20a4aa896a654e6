import { parseXml, XmlElement, XmlError } from '@rgrove/parse-xml';
import { formatValue, InputError, type Place } from '../../base/errors.ts';
import type { InputFile } from '../../base/files.ts';
import { checkLimit, formatCount, LIMITS } from '../../base/limits.ts';
import { checkParseMemory, readText } from '../../base/text.ts';
import { clamp } from '../../math/scalar.ts';
import { parseSubpaths, type Subpath } from './path.ts';

/** One element of a drawing, in the file's units with y up. */
export interface SvgShape {
  /** The element's id, or that of the `use` that instances it. */
  readonly id?: string;
  /** The names that an editor may have assigned: its label and id, then those of the groups that contain only it. */
  readonly names: readonly string[];
  readonly subpaths: readonly Subpath[];
  readonly fillRule: 'nonzero' | 'evenodd';
  /** The value of its `stroke` property, or 'none'. */
  readonly stroke: string;
  /** The stroke opacity, multiplied by the opacities of its ancestors. */
  readonly opacity: number;
  /** Linear in the file size: call it only to report an error. */
  getLocation(): Place;
}

export interface SvgReadOptions {
  /** Reads only stroked geometry: no shape without a stroke, and no closing edge that only a fill implies. */
  readonly ignoresFill?: boolean;
}

type Style = Readonly<Record<string, string>>;

const CONTAINERS: ReadonlySet<string> = new Set(['svg', 'g', 'a', 'switch']);
/** Both limits count an element once per use. */
const MAX_ELEMENTS = 200_000;
const MAX_PATH_CHARACTERS = 4_000_000;
const PIXELS_PER_UNIT: Readonly<Record<string, number>> = {
  '': 1,
  px: 1,
  pt: 96 / 72,
  pc: 16,
  mm: 96 / 25.4,
  cm: 96 / 2.54,
  in: 96,
};

function getTagName(element: XmlElement): string {
  return element.name.replace(/^svg:/, '');
}

function getChildElements(element: XmlElement): XmlElement[] {
  return element.children.filter((child) => child instanceof XmlElement);
}

function checkDepth(depth: number, file: string): void {
  checkLimit('nesting', depth, 'elements are nested # deep or more', { at: { file }, hint: 'Ungroup the drawing.' });
}

function listDescendants(element: XmlElement, file: string, depth = 1): XmlElement[] {
  checkDepth(depth, file);
  return [element, ...getChildElements(element).flatMap((child) => listDescendants(child, file, depth + 1))];
}

function getEditorNames({ attributes, parent }: XmlElement): string[] {
  const isOnlyChild =
    parent instanceof XmlElement &&
    getTagName(parent) === 'g' &&
    parent.children.every(
      (child) =>
        !(child instanceof XmlElement) ||
        child.attributes === attributes ||
        ['title', 'desc'].includes(getTagName(child)),
    );
  return [attributes['inkscape:label'], attributes.id, ...(isOnlyChild ? getEditorNames(parent) : [])].filter(Boolean);
}

function parseDeclarations(text = ''): Style {
  return Object.fromEntries(text.split(';').map((pair) => pair.split(':', 2).map((part) => part.trim())));
}

/** Parses an opacity, which may be a percentage. */
function parseOpacity(text = '1'): number {
  const opacity = Number.parseFloat(text) / (text.includes('%') ? 100 : 1);
  return Number.isNaN(opacity) ? 1 : clamp(opacity);
}

/** The path data of a basic shape, or undefined for any other element. */
function toPathData(element: XmlElement, getLength: (name: string, fallback?: number) => number): string | undefined {
  const createEllipse = (rx: number, ry: number): string => {
    const x = getLength('cx');
    const y = getLength('cy');
    return `M${x + rx} ${y}A${rx} ${ry} 0 1 1 ${x - rx} ${y}A${rx} ${ry} 0 1 1 ${x + rx} ${y}z`;
  };
  const { d = '', points } = element.attributes;
  switch (getTagName(element)) {
    case 'path':
      return d;
    case 'polygon':
      return points?.trim() && `M${points}z`;
    case 'polyline':
      return points?.trim() && `M${points}`;
    case 'line':
      return `M${getLength('x1')} ${getLength('y1')}L${getLength('x2')} ${getLength('y2')}`;
    case 'circle':
      return createEllipse(getLength('r'), getLength('r'));
    case 'ellipse':
      return createEllipse(getLength('rx', getLength('ry')), getLength('ry', getLength('rx')));
    case 'rect': {
      const [x, y, width, height] = ['x', 'y', 'width', 'height'].map((name) => getLength(name));
      const rx = Math.min(getLength('rx', getLength('ry')), width / 2);
      const ry = Math.min(getLength('ry', getLength('rx')), height / 2);
      const createCornerArc = (right: number, down: number): string => `a${rx} ${ry} 0 0 1 ${right * rx} ${down * ry}`;
      const innerWidth = width - 2 * rx;
      const innerHeight = height - 2 * ry;
      return `M${x + rx} ${y}h${innerWidth}${createCornerArc(1, 1)}v${innerHeight}${createCornerArc(-1, 1)}h${-innerWidth}${createCornerArc(-1, -1)}v${-innerHeight}${createCornerArc(1, -1)}z`;
    }
    default:
      return undefined;
  }
}

/** Reads the visible paths and basic shapes of an SVG file. Text, images, clipping and stroke widths are ignored. */
export function readSvg(file: InputFile, { ignoresFill }: SvgReadOptions = {}): SvgShape[] {
  const source = readText(file, 'inputBytes');
  checkParseMemory(source.text, { '<': 800, '=': 200, '&': 60, '{': 800, ';': 100 }, file.path);
  let root: XmlElement | null;
  try {
    root = parseXml(source.text.trimStart(), { ignoreUndefinedEntities: true, includeOffsets: true }).root;
  } catch (error) {
    // The parser is recursive, and overflows the stack far above our nesting limit.
    if (error instanceof RangeError) checkDepth(LIMITS.nesting + 1, file.path);
    if (!(error instanceof XmlError)) throw error;
    throw new InputError(`malformed SVG: ${error.message.replace(/ \(line.*/s, '')}`, {
      at: source.getLocation(error.pos + source.text.search(/\S|$/)),
      hint: 'Fix the syntax, or export the file again as UTF-8.',
    });
  }
  const elements = root ? listDescendants(root, file.path) : [];
  const byId = new Map(elements.map((element) => [`#${element.attributes.id}`, element]));
  const rules = elements
    .filter((element) => getTagName(element) === 'style')
    .flatMap(({ text }) => [...text.replace(/\/\*.*?(\*\/|$)/gs, '').matchAll(/(?<![^{}])([^{}]+)\{([^{}]*)\}/g)])
    .map(([, selectors, body]) => ({
      selectors: selectors.split(',').map((selector) => selector.trim()),
      style: parseDeclarations(body),
    }));
  let visitCount = 0;
  let characterCount = 0;

  function visit(
    element: XmlElement,
    parentTransform: string,
    inherited: Style,
    useStack: readonly XmlElement[],
    depth: number,
  ): SvgShape[] {
    const { attributes } = element;
    const getLocation = (): Place => source.getLocation(element.start + source.text.search(/\S|$/));
    const throwError = (problem: string): never => {
      throw new InputError(problem, { at: getLocation(), hint: 'Save only the shape that you need.' });
    };
    if (useStack.includes(element)) throwError('the element references itself');
    if (++visitCount > MAX_ELEMENTS)
      throwError(`the drawing has more than ${formatCount(MAX_ELEMENTS)} rendered elements`);
    checkDepth(depth, file.path);
    const selectorNames = [
      getTagName(element),
      `#${attributes.id}`,
      ...(attributes.class ?? '').split(/\s+/).map((name) => `.${name}`),
    ];
    const matchingRules = rules.filter(({ selectors }) =>
      selectors.some((selector) => selectorNames.includes(selector)),
    );
    const style: Style = Object.assign(
      {},
      inherited,
      attributes,
      ...matchingRules.map((rule) => rule.style),
      parseDeclarations(attributes.style),
    );
    if (style.display === 'none') return [];
    const getLength = (name: string, fallback = 0): number => {
      if ((attributes[name] ?? 'auto') === 'auto') return fallback;
      const [, digits, unit] = /^(.*?)([a-z%]{0,4})$/.exec(attributes[name].trim()) ?? [];
      // A rectangle with a percentage size is the page background.
      const pixels = unit === '%' && getTagName(element) === 'rect' ? 0 : Number(digits) * PIXELS_PER_UNIT[unit];
      if (Number.isFinite(pixels)) return pixels;
      throw new InputError(`${name} is ${formatValue(attributes[name])}`, {
        at: getLocation(),
        hint: 'Use a plain number.',
      });
    };
    const transform = `${parentTransform} ${attributes.transform ?? ''}`;
    const { stroke = 'none', visibility = 'visible', 'stroke-opacity': strokeOpacity = '1' } = style;
    const fill = ignoresFill ? 'none' : (style.fill ?? 'black');
    const groupOpacity = parseOpacity(inherited.groupOpacity) * parseOpacity(style.opacity);
    const fillRule = style['fill-rule'] === 'evenodd' ? 'evenodd' : 'nonzero';
    const childStyle = {
      fill,
      stroke,
      visibility,
      'fill-rule': fillRule,
      'stroke-opacity': strokeOpacity,
      groupOpacity: `${groupOpacity}`,
    };
    if (getTagName(element) === 'use') {
      const referenced = byId.get(attributes.href ?? attributes['xlink:href']);
      const parts = !referenced
        ? []
        : getTagName(referenced) === 'symbol'
          ? getChildElements(referenced)
          : [referenced];
      const useTransform = `${transform} translate(${getLength('x')} ${getLength('y')})`;
      return parts.flatMap((part) => visit(part, useTransform, childStyle, [...useStack, element], depth + 1));
    }
    if (CONTAINERS.has(getTagName(element)))
      return getChildElements(element).flatMap((child) => visit(child, transform, childStyle, useStack, depth + 1));
    const data = visibility === 'visible' && (fill !== 'none' || stroke !== 'none') && toPathData(element, getLength);
    characterCount += data ? data.length : 0;
    if (characterCount > MAX_PATH_CHARACTERS)
      throwError(`the drawing's paths total more than ${formatCount(MAX_PATH_CHARACTERS)} characters`);
    const subpaths = data
      ? parseSubpaths(data, transform, fill !== 'none' && getTagName(element) !== 'line', getLocation)
      : [];
    return subpaths.length > 0
      ? [
          {
            id: useStack[0]?.attributes.id ?? attributes.id,
            names: getEditorNames(useStack[0] ?? element),
            subpaths,
            fillRule,
            stroke,
            opacity: groupOpacity * parseOpacity(strokeOpacity),
            getLocation,
          },
        ]
      : [];
  }

  return root ? visit(root, 'scale(1 -1)', {}, [], 1) : [];
}
