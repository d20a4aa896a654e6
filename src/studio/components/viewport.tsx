import { effect } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { formatLocation, isInputError } from '../../base/errors.ts';
import { getBaseName } from '../../base/files.ts';
import { SHADINGS, STEREO_MODES, type View } from '../../catalog/view.ts';
import { Viewer } from '../../player/browser/viewer.ts';
import { SIDE_ANGLES } from '../../render/framing.ts';
import { getViewportCount } from '../../render/stereo.ts';
import { getCaption } from '../../scene/animation/playback.ts';
import { getNearestName } from '../../scene/graph/paths.ts';
import type { Answer } from '../../world/interaction/event-manager.ts';
import { drawCount, Handles } from '../editors/handles.tsx';
import { formatLabel } from '../state/bindings.ts';
import { time, timeline } from '../state/clock.ts';
import { commitDocument, currentDocument, editJob, editView, job, view } from '../state/document.ts';
import { textFiles } from '../state/editing.ts';
import {
  buildOutput,
  cancelWork,
  displayedFrame,
  problem,
  requestFrame,
  sendGesture,
  viewer,
  workerStatus,
} from '../state/engine.ts';
import { exportStatus } from '../state/exporting.ts';
import { showInCode } from '../state/panels.ts';
import { getBackground } from '../state/theme.ts';
import { showToast } from '../state/toasts.ts';
import { connectWalkMode, isWalking, recording, toggleRecording, toggleWalking } from '../state/walking.ts';
import { activeTool } from '../tools/registry.ts';
import { Button, Select } from './controls.tsx';
import { RaytraceOverlay } from './raytrace-overlay.tsx';

function startViewer(canvas: HTMLCanvasElement): () => void {
  const newViewer = new Viewer(canvas);
  newViewer.onDraw = (): void => {
    drawCount.value++;
    const { memory, render } = newViewer.sceneRenderer.renderer.info;
    // Expose the renderer's statistics as data attributes, for tests and debugging.
    Object.assign(canvas.dataset, {
      ...memory,
      calls: render.calls,
      triangles: render.triangles,
      ...displayedFrame.peek(),
    });
    const [x, y, z] = newViewer.walk.state?.position ?? [];
    Object.assign(canvas.dataset, { x, y, z, heading: newViewer.walk.state?.heading });
  };
  newViewer.gestures.onGesture = async (gesture): Promise<Answer> => {
    const answer = await sendGesture(gesture);
    if (answer.name) showToast(answer.name);
    return answer;
  };
  newViewer.onWalkFrame = requestFrame;
  connectWalkMode(newViewer.walk);
  viewer.value = newViewer;
  return effect(() => newViewer.setView({ ...view.value, background: getBackground(view.value) }));
}

function ViewBar(): JSX.Element {
  const {
    camera,
    stereo = '',
    shading = 'shaded',
    orthographic = false,
    turntable = false,
    floor = true,
    renderer,
  } = view.value ?? {};
  const layout = buildOutput.value?.layout;
  const cameraNames = layout?.cameras.map(({ node }) => getNearestName(layout, node)).filter(Boolean) ?? [];
  const cameras: [string, string][] = [
    ...['auto', ...Object.keys(SIDE_ANGLES)].map((side): [string, string] => [side, formatLabel(side)]),
    ...cameraNames.map((name): [string, string] => [name, name]),
  ];
  if (layout?.cameras.length) cameras.unshift(['', 'Scene camera']);
  if (typeof camera === 'object') cameras.push(['saved', 'Saved view']);
  const selectedCamera = typeof camera === 'object' ? 'saved' : (camera ?? cameras[0][0]);
  return (
    <div class="view-bar" role="toolbar" aria-label="View">
      <Select
        label="Camera"
        value={selectedCamera}
        options={cameras}
        onChange={(name) => name !== 'saved' && editView({ camera: name || undefined })}
      />
      <Select
        label="Shading"
        value={shading}
        options={SHADINGS.map((mode) => [mode, formatLabel(mode)] as const)}
        onChange={(mode) => editView({ shading: mode as View['shading'] })}
      />
      <Select
        label="Stereo"
        value={stereo}
        options={[['', 'Mono'], ...STEREO_MODES.map((mode) => [mode, formatLabel(mode)] as const)]}
        onChange={(mode) => editView({ stereo: (mode || undefined) as View['stereo'] })}
      />
      <Button
        icon="cube"
        label="Orthographic"
        shortcut="P"
        pressed={orthographic}
        onClick={() => editView({ orthographic: !orthographic || undefined })}
      />
      <Button
        icon="floor"
        label="Floor"
        pressed={floor}
        onClick={() => editView({ floor: floor ? false : undefined })}
      />
      <Button
        icon="turn"
        label="Turntable"
        shortcut="T"
        pressed={turntable}
        onClick={() => editView({ turntable: !turntable || undefined })}
      />
      <Button
        icon="ray"
        label="Ray trace"
        pressed={renderer === 'raytrace'}
        onClick={() => editView({ renderer: renderer === 'raytrace' ? undefined : 'raytrace' })}
      />
      <Button icon="frame" label="Frame the scene" shortcut="F" onClick={() => viewer.value?.frameAll(true)} />
      <Button icon="walk" label="Walk" shortcut="W" pressed={isWalking.value} onClick={toggleWalking} />
      {isWalking.value && (
        <Button
          icon="record"
          label={recording.value ? 'Stop recording' : 'Record the walk'}
          hasVisibleLabel={recording.value !== undefined}
          pressed={recording.value !== undefined}
          onClick={toggleRecording}
        />
      )}
      {!isWalking.value && job.value?.walk && (
        <Button icon="close" label="Remove the recorded walk" onClick={() => editJob({ walk: undefined })} />
      )}
    </div>
  );
}

function ProblemCard(): JSX.Element | null {
  if (!problem.value) return null;
  const { problem: text, hint, at: location } = problem.value;
  const locationText = location && formatLocation({ ...location, file: location.file && getBaseName(location.file) });
  const document = currentDocument.value;
  return (
    <div class="problem" role="alert">
      <div>
        {locationText && <code>{locationText}</code>}
        <strong>{text.replace(/^[a-z]+\b(?![(_])/, (word) => word[0].toUpperCase() + word.slice(1))}</strong>
        {hint && <span>{hint}</span>}
      </div>
      {location && textFiles.value.some(({ path }) => path === location.file) && (
        <Button label="Show" onClick={() => showInCode(location)} />
      )}
      {document && hint?.includes('pass --allow-scripts') && location?.line && /is a program/.test(text) && (
        <Button label="Allow scripts" onClick={() => commitDocument({ ...document, allowScripts: true })} />
      )}
    </div>
  );
}

function Status(): JSX.Element | null {
  const status = exportStatus.value
    ? { label: 'Exporting', ...exportStatus.value }
    : workerStatus.value && { ...workerStatus.value, cancel: cancelWork };
  if (!status) return null;
  return (
    <div class="status" role="status">
      <span>{formatLabel(status.label)}</span>
      {status.fraction === undefined ? <progress /> : <progress value={status.fraction} />}
      <Button label="Cancel" onClick={status.cancel} />
    </div>
  );
}

function Caption(): JSX.Element {
  return <p class="caption">{getCaption(timeline.value, time.value)}</p>;
}

export function Viewport(): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    try {
      return startViewer(canvas.current as HTMLCanvasElement);
    } catch (error) {
      if (!isInputError(error)) throw error;
      problem.value = error;
      return undefined;
    }
  }, []);
  const Overlay = activeTool.value?.Overlay;
  return (
    <section class="viewport" aria-label="Viewport">
      <canvas ref={canvas} aria-label="The scene. Drag to orbit, right-drag to pan, scroll to zoom." />
      {viewer.value && view.value?.renderer === 'raytrace' && <RaytraceOverlay viewer={viewer.value} />}
      {viewer.value && getViewportCount(view.value ?? {}) === 1 && !isWalking.value && (
        <Handles viewer={viewer.value} />
      )}
      {Overlay && <Overlay />}
      <ViewBar />
      <div class="below">
        <Caption />
        <Status />
        <ProblemCard />
      </div>
    </section>
  );
}
