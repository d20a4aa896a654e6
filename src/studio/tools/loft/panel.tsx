import type { JSX } from 'preact';
import type { Ring } from '../../../geometry/polygon/outline.ts';
import { roundToSignificant } from '../../../math/scalar.ts';
import { Button, Select } from '../../components/controls.tsx';
import { Field } from '../../editors/field.tsx';
import { PlanarEditor } from '../../editors/planar.tsx';
import { getKeyframes, isKeyAtTime, toggleKey } from '../../state/bindings.ts';
import { time } from '../../state/clock.ts';
import {
  contours,
  dragsAlongNormal,
  type EditableContour,
  finishSketch,
  getContour,
  selectedContour,
  selectedContourIndex,
  selectedPointIndex,
  sketch,
} from './state.ts';

/** Applies a change from the 2D editor to the contour's points, which also have lifts, keys and corner flags. */
function applyRing({ points, move, splice }: EditableContour, ring: Ring): void {
  const changedIndex = ring.findIndex(([x, y], i) => x !== points[i]?.[0] || y !== points[i]?.[1]);
  const index = changedIndex < 0 ? ring.length : changedIndex;
  if (ring.length < points.length) splice(index, 1);
  else if (ring.length > points.length)
    splice(index, 0, [...ring[index], ((points.at(index - 1)?.[2] ?? 0) + points[index % points.length][2]) / 2]);
  else if (changedIndex >= 0) move(index, [...ring[index], points[index][2]]);
}

/** Inserts a copy of the selected contour halfway to the next one or, after the last, one interval further. */
function addPlane({ index, plane, points, corners, fields }: EditableContour): void {
  const next = getContour(index + 1)?.plane;
  const height = next
    ? (plane.height + next.height) / 2
    : 2 * plane.height - (getContour(index - 1)?.plane.height ?? plane.height - 1);
  const scale = (plane.scale + (next ?? plane).scale) / 2;
  const outline = fields.svg.isSet ? { svg: fields.svg.value } : { points, corners };
  const newContour = { height: roundToSignificant(height, 4), scale: roundToSignificant(scale, 4), ...outline };
  contours.value?.set(contours.value.value.toSpliced(index + 1, 0, newContour));
  selectedContourIndex.value = index + 1;
}

function Points({ contour }: { readonly contour: EditableContour }): JSX.Element {
  const { points, corners, fields } = contour;
  const selectedIndex = Math.min(selectedPointIndex.value, points.length - 1);
  const isCorner = corners.includes(selectedIndex);
  const keys = getKeyframes(fields.points);
  const isKey = keys?.some((key) => isKeyAtTime(key, time.value)) ?? false;
  return (
    <div class="outlines">
      <PlanarEditor
        label="Contour"
        rings={[points.map(([x, y]) => [x, y])]}
        getVertexLabel={(_, i) => (i === selectedIndex ? `${i + 1}` : '') + (corners.includes(i) ? '∧' : '')}
        onPick={(_, i) => {
          selectedPointIndex.value = i;
        }}
        onChange={([ring]) => applyRing(contour, ring)}
      />
      <div class="row">
        <Button
          label={`Corner at ${selectedIndex + 1}`}
          pressed={isCorner}
          onClick={() =>
            fields.corners.set(isCorner ? corners.filter((i) => i !== selectedIndex) : [...corners, selectedIndex])
          }
        />
        <Button
          label="Drag along normal"
          pressed={dragsAlongNormal.value}
          onClick={() => {
            dragsAlongNormal.value = !dragsAlongNormal.value;
          }}
        />
        <Button
          icon="key"
          class={keys ? 'keyed' : ''}
          label={`${isKey ? 'Remove' : 'Add'} a key for the points`}
          pressed={isKey}
          onClick={() => toggleKey(fields.points)}
        />
      </div>
    </div>
  );
}

/** Edits one contour at a time. */
export function LoftPanel(): JSX.Element | null {
  const list = contours.value;
  const contour = selectedContour.value;
  if (!list || !contour) return null;
  const { index, fields } = contour;
  const toggleSketch = (): void => {
    if (sketch.value) finishSketch();
    else sketch.value = [];
  };
  return (
    <div class="field">
      <div class="row">
        <Select
          label="Plane"
          value={String(index)}
          options={list.value.map((_, i) => [String(i), `Plane ${i + 1} of ${list.value.length}`] as const)}
          onChange={(value) => {
            selectedContourIndex.value = Number(value);
            sketch.value = undefined;
          }}
        />
        <Button label={sketch.value ? 'Finish' : 'Draw'} pressed={sketch.value !== undefined} onClick={toggleSketch} />
        <Button icon="plus" label="Add a plane" onClick={() => addPlane(contour)} />
        <Button
          icon="close"
          label="Remove this plane"
          disabled={list.value.length <= 2}
          onClick={() => list.set(list.value.toSpliced(index, 1))}
        />
      </div>
      {contour.points.length > 0 && <Points contour={contour} />}
      {[fields.height, fields.scale, fields.color, fields.svg].map((binding) => (
        <Field key={binding.id} binding={binding} />
      ))}
    </div>
  );
}
