import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Ring } from '../../../geometry/polygon/outline.ts';
import { isStep, type PlanFace } from '../../../geometry/stairs/plan.ts';
import { computePointBounds } from '../../../math/aabb.ts';
import type { Vec2 } from '../../../math/vec2.ts';
import { Button, trackPointerDrag } from '../../components/controls.tsx';
import './plan-editor.css';
import * as vec2 from '../../../math/vec2.ts';

interface PlanEditorProps {
  readonly faces: readonly PlanFace[];
  /** The instruction to show instead of the editor's default. */
  readonly prompt?: string;
  getFaceLabel(face: PlanFace): string;
  /** If set, receives a click on a face, which is then not selected. */
  onPick?(face: PlanFace): void;
  onChange(faces: readonly PlanFace[]): void;
}

type ViewBox = readonly [left: number, bottom: number, side: number];

/** A click or a drag snaps to a vertex within this fraction of the view's size. */
const SNAP_FRACTION = 1 / 50;

function computeViewBox(faces: readonly PlanFace[]): ViewBox {
  if (faces.length === 0) return [-3, -3, 6];
  const { min, max } = computePointBounds(faces.flatMap(({ ring }) => ring.flatMap(([x, y]) => [x, y, 0])));
  const side = 1.35 * Math.max(max[0] - min[0], max[1] - min[1]) || 1;
  return [(min[0] + max[0] - side) / 2, (min[1] + max[1] - side) / 2, side];
}

/**
 * Edits faces with shared vertices, which `PlanarEditor` cannot: a dragged vertex moves in every face that has it, and
 * new vertices snap to existing ones.
 */
export function PlanEditor({ faces, prompt, getFaceLabel, onPick, onChange }: PlanEditorProps): JSX.Element {
  const [selectedIndex, setSelectedIndex] = useState<number | undefined>(undefined);
  const [draft, setDraft] = useState<{ prefix: string; ring: Ring } | undefined>(undefined);
  const [frozenViewBox, setFrozenViewBox] = useState<ViewBox | undefined>(undefined);
  const [left, bottom, side] = frozenViewBox ?? computeViewBox(faces);
  const getSnappedPosition = (event: MouseEvent, svg: SVGSVGElement | null, snapTargets: Ring): Vec2 => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg?.getScreenCTM()?.inverse());
    const unit = 10 ** (2 - Math.floor(Math.log10(side)));
    const position: Vec2 = [Math.round(x * unit) / unit, Math.round(-y * unit) / unit];
    const [nearest] = snapTargets.toSorted((a, b) => vec2.distance(a, position) - vec2.distance(b, position));
    return nearest && vec2.distance(nearest, position) < SNAP_FRACTION * side ? nearest : position;
  };
  const vertices = faces.flatMap(({ ring }) => ring);
  const startDrag = (press: PointerEvent, vertex: Vec2): void => {
    const isDraggedVertex = (point: Vec2): boolean => vec2.distance(point, vertex) < side / 1000;
    const svg = (press.target as SVGElement).ownerSVGElement;
    const otherVertices = faces.filter(({ ring }) => !ring.some(isDraggedVertex)).flatMap(({ ring }) => ring);
    const handleMove = (event: PointerEvent): void =>
      onChange(
        faces.map(({ name, ring }) => ({
          name,
          ring: ring.map((point) => (isDraggedVertex(point) ? getSnappedPosition(event, svg, otherVertices) : point)),
        })),
      );
    setFrozenViewBox([left, bottom, side]);
    trackPointerDrag(press, handleMove, () => setFrozenViewBox(undefined));
  };
  const finishFace = ({ prefix, ring }: NonNullable<typeof draft>): void => {
    const numbers = faces.map(({ name }) => (name.startsWith(prefix) ? Number(name.slice(1)) || 0 : -1));
    onChange([...faces, { name: `${prefix}${Math.max(-1, ...numbers) + 1}`, ring }]);
    setDraft({ prefix, ring: [] });
  };
  const addVertex = (event: MouseEvent): void => {
    if (!draft) return;
    const position = getSnappedPosition(event, event.currentTarget as SVGSVGElement, [...draft.ring, ...vertices]);
    if (position === draft.ring[0] && draft.ring.length >= 3) finishFace(draft);
    else if (!draft.ring.includes(position)) setDraft({ ...draft, ring: [...draft.ring, position] });
  };
  const selectFace = (face: number): void =>
    draft ? undefined : onPick ? onPick(faces[face]) : setSelectedIndex(face);
  const replaceFaces = (newFaces: readonly PlanFace[]): void => {
    setSelectedIndex(undefined);
    onChange(newFaces);
  };
  const selectedFace = draft || onPick || selectedIndex === undefined ? undefined : faces[selectedIndex];
  const formatPathData = (ring: Ring): string => `M${ring.map(([x, y]) => `${x} ${-y}`).join('L')}`;
  const defaultPrompt = draft ? 'Click each corner, and then the first again.' : 'Click a face to move its corners.';
  return (
    <>
      <svg
        class="planar plan"
        viewBox={`${left} ${-bottom - side} ${side} ${side}`}
        aria-label="Plan"
        onPointerDown={addVertex}
      >
        {faces.map((face, i) => (
          // biome-ignore lint/a11y/useSemanticElements: SVG has no button element.
          <path
            key={i}
            class={`region ${isStep(face) ? '' : 'wall'}`}
            d={`${formatPathData(face.ring)}z`}
            role="button"
            tabindex={0}
            aria-label={`Face ${face.name}`}
            aria-pressed={face === selectedFace}
            onClick={() => selectFace(i)}
            onKeyDown={({ key }) => key === 'Enter' && selectFace(i)}
          />
        ))}
        {faces.filter(getFaceLabel).map((face) => (
          <text
            key={face.name}
            transform={`translate(${vec2.centroid(face.ring)[0]} ${-vec2.centroid(face.ring)[1]}) scale(${side / 280})`}
          >
            {getFaceLabel(face)}
          </text>
        ))}
        {draft && draft.ring.length > 0 && <path class="region" d={formatPathData(draft.ring)} />}
        {(draft ?? selectedFace)?.ring.map((vertex, i) => (
          <circle
            key={i}
            class="vertex"
            cx={vertex[0]}
            cy={-vertex[1]}
            r={side / 70}
            onPointerDown={selectedFace && ((press) => startDrag(press, vertex))}
          />
        ))}
      </svg>
      <small aria-live="polite">{prompt ?? defaultPrompt}</small>
      <div class="chips">
        {Object.entries({ s: 'Draw steps', w: 'Draw walls' }).map(([prefix, label]) => (
          <Button
            key={prefix}
            label={label}
            pressed={draft?.prefix === prefix}
            onClick={() => setDraft(draft?.prefix === prefix ? undefined : { prefix, ring: [] })}
          />
        ))}
        <Button
          label="Remove the face"
          disabled={!selectedFace}
          onClick={() => replaceFaces(faces.filter((face) => face !== selectedFace))}
        />
        <Button label="Clear the plan" disabled={faces.length === 0} onClick={() => replaceFaces([])} />
      </div>
    </>
  );
}
