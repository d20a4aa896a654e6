import type { ComponentChildren, JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { circle, type Ring } from '../../geometry/polygon/outline.ts';
import { createEmptyBounds, getCenter, getDiagonal, includePoints } from '../../math/aabb.ts';
import type { Vec2 } from '../../math/vec2.ts';
import { Button, trackPointerDrag } from '../components/controls.tsx';
import type { EditorProps } from './simple.tsx';

/** The visible region of the plane. It is square unless it has a height. */
type ViewBox = readonly [left: number, bottom: number, side: number, height?: number];

export interface PlanarEditorProps {
  readonly label: string;
  /** The y axis points up. */
  readonly rings: readonly Ring[];
  /** If set, the single ring is a list of unconnected points, and this receives a click on the background. */
  onAdd?(point: Vec2): void;
  /** If set, receives a vertex removal instead of `onChange`. */
  onRemove?(ring: number, vertex: number): void;
  /** The initial view. If set, the wheel zooms. Default: a square around the rings. */
  readonly initialViewBox?: ViewBox;
  /** SVG in the rings' coordinates, drawn behind them. */
  readonly backdrop?: ComponentChildren;
  /** Returns a short label to show beside a vertex. */
  getVertexLabel?(ring: number, vertex: number): string | undefined;
  onPick?(ring: number, vertex: number): void;
  onChange(rings: readonly Ring[]): void;
}

const KEY_DIRECTIONS: Readonly<Record<string, Vec2>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

function computeViewBox(rings: readonly Ring[]): ViewBox {
  const bounds = includePoints(
    createEmptyBounds(),
    rings.flat().flatMap(([x, y]) => [x, y, 0]),
  );
  const [x, y] = getCenter(bounds);
  const side =
    1.3 * (getDiagonal(bounds) > 0 ? Math.max(bounds.max[0] - bounds.min[0], bounds.max[1] - bounds.min[1]) : 1);
  return [x - side / 2, y - side / 2, side];
}

/**
 * Edits rings in a plane. Dragging moves a vertex, dragging an edge's midpoint inserts one, and a double click or
 * Delete removes one.
 */
export function PlanarEditor(props: PlanarEditorProps): JSX.Element {
  const { label, rings, initialViewBox, backdrop, getVertexLabel, onPick, onAdd, onRemove, onChange } = props;
  const plane = useRef<SVGGElement>(null);
  // Freeze the view box during a drag, or refitting would move the vertex away from the pointer.
  const [frozenViewBox, setFrozenViewBox] = useState<ViewBox | undefined>(undefined);
  const [zoomedViewBox, setZoomedViewBox] = useState<ViewBox | undefined>(undefined);
  const [left, bottom, side, height = side] = frozenViewBox ?? zoomedViewBox ?? initialViewBox ?? computeViewBox(rings);
  const getPointerPosition = ({ clientX, clientY }: MouseEvent): Vec2 => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(plane.current?.getScreenCTM()?.inverse());
    return [x, y];
  };
  const handleWheel = (event: WheelEvent): void => {
    if (!initialViewBox) return;
    event.preventDefault();
    const [x, y] = getPointerPosition(event);
    const zoomFactor = Math.max(1.002 ** event.deltaY, initialViewBox[2] / 64 / side);
    setZoomedViewBox(
      zoomFactor * side < initialViewBox[2]
        ? [x + zoomFactor * (left - x), y + zoomFactor * (bottom - y), zoomFactor * side, zoomFactor * height]
        : undefined,
    );
  };
  const decimals = Math.min(12, Math.max(0, 3 - Math.floor(Math.log10(side))));
  const moveVertex = (baseRings: readonly Ring[], ring: number, vertex: number, [x, y]: Vec2): readonly Ring[] =>
    baseRings.with(ring, baseRings[ring].with(vertex, [Number(x.toFixed(decimals)), Number(y.toFixed(decimals))]));
  const startDrag = (press: PointerEvent, baseRings: readonly Ring[], ring: number, vertex: number): void => {
    const handleMove = (move: PointerEvent): void =>
      onChange(moveVertex(baseRings, ring, vertex, getPointerPosition(move)));
    press.stopPropagation();
    setFrozenViewBox([left, bottom, side, height]);
    if (baseRings === rings) onPick?.(ring, vertex);
    else onChange(baseRings);
    trackPointerDrag(press, handleMove, () => setFrozenViewBox(undefined));
  };
  const removeVertex = (ring: number, vertex: number): void => {
    if (onRemove) onRemove(ring, vertex);
    else if (rings[ring].length > 3) onChange(rings.with(ring, rings[ring].toSpliced(vertex, 1)));
    else if (rings.length > 1) onChange(rings.toSpliced(ring, 1));
  };
  const onKey = (event: KeyboardEvent, ring: number, vertex: number): void => {
    const direction = KEY_DIRECTIONS[event.key];
    const [x, y] = rings[ring][vertex];
    if (direction)
      onChange(moveVertex(rings, ring, vertex, [x + (direction[0] * side) / 100, y + (direction[1] * side) / 100]));
    else if (event.key === 'Delete' || event.key === 'Backspace') removeVertex(ring, vertex);
    else return;
    event.preventDefault();
  };
  return (
    <svg
      class="planar"
      viewBox={`${left} ${-bottom - height} ${side} ${height}`}
      aria-label={label}
      onWheel={handleWheel}
      onPointerDown={(press) => onAdd?.(getPointerPosition(press))}
    >
      <g ref={plane} transform="scale(1 -1)">
        <path class="axes" d={`M${left} 0h${side}M0 ${bottom}v${side}`} />
        {backdrop}
        {!onAdd && <path class="region" d={rings.map((ring) => `M${ring.join('L')}z`).join('')} />}
        {rings.map((points, ring) =>
          points.map(([x, y], vertex) => {
            const next = points[(vertex + 1) % points.length];
            const midpoint: Vec2 = [(x + next[0]) / 2, (y + next[1]) / 2];
            const hasMidpointHandle = !onAdd && Math.hypot(next[0] - x, next[1] - y) > side / 12;
            const insertVertex = (press: PointerEvent): void =>
              startDrag(press, rings.with(ring, points.toSpliced(vertex + 1, 0, midpoint)), ring, vertex + 1);
            return (
              <g key={`${ring} ${vertex}`}>
                {hasMidpointHandle && (
                  <circle
                    class="midpoint"
                    cx={midpoint[0]}
                    cy={midpoint[1]}
                    r={side / 80}
                    onPointerDown={insertVertex}
                  />
                )}
                {/* biome-ignore lint/a11y/useSemanticElements: SVG has no button element. */}
                <circle
                  class="vertex"
                  cx={x}
                  cy={y}
                  r={side / 56}
                  role="button"
                  tabindex={0}
                  aria-label={`${label} ring ${ring + 1} vertex ${vertex + 1}`}
                  onPointerDown={(press) => startDrag(press, rings, ring, vertex)}
                  onDblClick={() => removeVertex(ring, vertex)}
                  onKeyDown={(event) => onKey(event, ring, vertex)}
                />
                {getVertexLabel?.(ring, vertex) && (
                  <text transform={`translate(${x + side / 40} ${y + side / 60}) scale(${side / 260} ${-side / 260})`}>
                    {getVertexLabel(ring, vertex)}
                  </text>
                )}
              </g>
            );
          }),
        )}
      </g>
    </svg>
  );
}

export function OutlinesEditor({ binding: { label, value, set } }: EditorProps<readonly Ring[]>): JSX.Element {
  const [left, bottom, side] = computeViewBox(value);
  return (
    <div class="outlines">
      <PlanarEditor label={label} rings={value} onChange={set} />
      <Button
        icon="plus"
        hasVisibleLabel
        label="Add a ring"
        onClick={() => set([...value, circle(side / 16, { segments: 4, center: [left + side, bottom + side / 2] })])}
      />
    </div>
  );
}
