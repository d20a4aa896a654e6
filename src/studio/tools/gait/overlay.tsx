import type { JSX } from 'preact';
import { Vector3 } from 'three';
import { solveLegAngles } from '../../../generators/gait/legs.ts';
import { getThighRow, withAngle } from '../../../generators/gait/splines.ts';
import { wrap } from '../../../math/scalar.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import * as vec3 from '../../../math/vec3.ts';
import { dragPoint, drawCount, projectToViewport } from '../../editors/handles.tsx';
import { isPlaying } from '../../state/clock.ts';
import { viewer as openViewer } from '../../state/engine.ts';
import { frameReport, paramValues, ROW_COLORS, setSplines, splines, stride } from './state.ts';

/** A handle on each ankle of the humanoid. Dragging one edits that leg's two splines to pass through the new pose. */
export function GaitOverlay(): JSX.Element | null {
  const viewer = openViewer.value;
  const initialSplines = splines.value;
  const currentStride = stride.value;
  const { step, ankles, forward } = frameReport.value;
  if (!viewer || !initialSplines || !currentStride || step === undefined || !ankles || !forward) return null;
  if (isPlaying.value || paramValues.value.legs !== 2 || drawCount.value === 0) return null;
  const startFootDrag = (press: PointerEvent, leg: number): void => {
    const row = getThighRow(leg, step);
    const phase = wrap(step, 1);
    const { ankle } = currentStride.at(step).legs[leg];
    const handleMove = (point: Vec3): void => {
      const displacement = vec3.subtract(point, ankles[leg]);
      const [thigh, knee] = solveLegAngles(currentStride.leg, [
        ankle[0] + vec3.dot(displacement, forward),
        ankle[1] + displacement[1],
      ]);
      setSplines(withAngle(withAngle(initialSplines, row, phase, thigh), row + 1, phase, knee));
    };
    // Edge-on, the intersection with the leg's plane is ill-conditioned, so drag in the image plane instead.
    const lateralAxis = new Vector3(forward[2], 0, -forward[0]);
    const viewDirection = viewer.sceneRenderer.camera.getWorldDirection(new Vector3());
    dragPoint(
      viewer,
      press,
      ankles[leg],
      handleMove,
      Math.abs(viewDirection.dot(lateralAxis)) > 0.3 ? lateralAxis : viewDirection,
    );
  };
  return (
    <div class="handles">
      {['Left foot', 'Right foot'].map((label, leg) => {
        const pixel = ankles[leg] && projectToViewport(viewer, ankles[leg]);
        const borderColor = ROW_COLORS[getThighRow(leg, step)];
        return (
          <button
            type="button"
            key={label}
            class="handle"
            style={pixel ? { left: `${pixel[0]}px`, top: `${pixel[1]}px`, borderColor } : { display: 'none' }}
            aria-label={label}
            title={'Drag to pose the leg at the current time.'}
            onPointerDown={(press) => startFootDrag(press, leg)}
          />
        );
      })}
    </div>
  );
}
