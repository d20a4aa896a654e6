import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { TiePoint } from '../../generators/stereo/cameras.ts';
import { refineTiePoint } from '../../generators/stereo/sparse/refine.ts';
import type { Ring } from '../../geometry/polygon/outline.ts';
import type { Vec2 } from '../../math/vec2.ts';
import { Button } from '../components/controls.tsx';
import { PlanarEditor } from '../editors/planar.tsx';
import { setParam } from '../state/document.ts';
import { type DisplayedImage, stereoImages, tiePoints, watchStereoParams } from './stereo/images.ts';
import './stereo/marking.css';
import type { Tool } from './tool.ts';

const isMarking = signal(false);

function setTiePoints(list: readonly TiePoint[]): void {
  setParam('tiePoints', list.length > 0 ? list.map((tie) => tie.map((value) => Number(value.toFixed(2)))) : undefined);
}

/**
 * Moves the endpoint in the other image to the best match of the endpoint in image `side`, within `searchRadius`
 * pixels.
 */
function snapTiePoint(
  pair: readonly DisplayedImage[],
  [x, y, u, v]: TiePoint,
  side: number,
  searchRadius: number,
): TiePoint {
  const orientTiePoint = (tie: TiePoint): TiePoint => (side === 0 ? tie : [tie[2], tie[3], tie[0], tie[1]]);
  const spacings = searchRadius > 12 ? [searchRadius / 24, 1] : [1];
  const refined = spacings.reduce(
    (tie, spacing) =>
      refineTiePoint(pair[side], pair[1 - side], tie, { spacing, searchRadius: spacing === 1 ? 4 : 24 }).tie,
    orientTiePoint([x, y, u, v]),
  );
  return orientTiePoint(refined);
}

/** The other endpoint of a new tie point is searched for around the disparity of its nearest neighbour. */
function createTiePoint(pair: readonly DisplayedImage[], side: number, [x, y]: Vec2): TiePoint {
  const getDistance = (tie: TiePoint): number => Math.hypot(tie[2 * side] - x, tie[2 * side + 1] - y);
  const [nearest = [0, 0, 0, 0] as const] = tiePoints.value.toSorted((a, b) => getDistance(a) - getDistance(b));
  const dx = x - nearest[2 * side];
  const dy = y - nearest[2 * side + 1];
  return snapTiePoint(
    pair,
    [nearest[0] + dx, nearest[1] + dy, nearest[2] + dx, nearest[3] + dy],
    side,
    pair[0].width / 8,
  );
}

function Overlay(): JSX.Element | null {
  const pair = stereoImages.value;
  if (!pair || !isMarking.value) return null;
  const replaceEndpoints = (side: number, endpoints: Ring): TiePoint[] =>
    tiePoints.value.map(([x, y, u, v], i) =>
      side === 0 ? [endpoints[i][0], -endpoints[i][1], u, v] : [x, y, endpoints[i][0], -endpoints[i][1]],
    );
  return (
    <div class="marking side-by-side">
      {pair.map(({ url, width, height }, side) => (
        <PlanarEditor
          key={url}
          label={side === 0 ? 'Left image' : 'Right image'}
          initialViewBox={[0, -height, width, height]}
          rings={[tiePoints.value.map((tie): Vec2 => [tie[2 * side], -tie[2 * side + 1]])]}
          backdrop={<image href={url} width={width} height={height} transform="scale(1 -1)" />}
          getVertexLabel={(_, vertex) => String(vertex + 1)}
          onAdd={([x, y]) => setTiePoints([...tiePoints.value, createTiePoint(pair, side, [x, -y])])}
          onRemove={(_, vertex) => setTiePoints(tiePoints.value.toSpliced(vertex, 1))}
          onChange={([endpoints]) => setTiePoints(replaceEndpoints(side, endpoints))}
        />
      ))}
    </div>
  );
}

function Panel(): JSX.Element {
  useEffect(watchStereoParams, []);
  const pair = stereoImages.value;
  return (
    <div class="field">
      <div class="row">
        <Button
          label="Mark tie points"
          disabled={!pair}
          pressed={Boolean(pair) && isMarking.value}
          onClick={() => {
            isMarking.value = !isMarking.value;
          }}
        />
        <Button
          label="Refine them"
          disabled={!pair || tiePoints.value.length === 0}
          onClick={() => pair && setTiePoints(tiePoints.value.map((tie) => snapTiePoint(pair, tie, 0, 4)))}
        />
      </div>
    </div>
  );
}

export default { Panel, Overlay } satisfies Tool;
