import type { CSSProperties, JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { clamp } from '../../math/scalar.ts';
import { findMarkerTime } from '../../scene/animation/playback.ts';
import {
  type Binding,
  flattenBindings,
  getKeyframes,
  paramBindings,
  snapToFrame,
  upsertKey,
} from '../state/bindings.ts';
import {
  isLooping,
  isPlaying,
  isTimeUnbounded,
  playStep,
  seekTo,
  speed,
  stepFrames,
  time,
  timeline,
  togglePlay,
} from '../state/clock.ts';
import { job } from '../state/document.ts';
import { Button, Select, trackPointerDrag } from './controls.tsx';

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4].map((factor) => [String(factor), `${factor}×`] as const);

function getPositionStyle(t: number, endTime: number): CSSProperties {
  return { left: `${100 * clamp(t / endTime)}%` };
}

/** The keyframes of one parameter. A click seeks to a key, and a drag moves it. */
function KeyRow({ binding, end: endTime }: { readonly binding: Binding; readonly end: number }): JSX.Element {
  const lane = useRef<HTMLDivElement>(null);
  const keys = getKeyframes(binding) ?? [];
  const startKeyDrag = (press: PointerEvent, i: number): void => {
    seekTo(keys[i].time);
    trackPointerDrag(press, ({ clientX }) => {
      const { left = 0, width = 1 } = lane.current?.getBoundingClientRect() ?? {};
      const newTime = snapToFrame(endTime * clamp((clientX - left) / width));
      if (Math.abs(clientX - press.clientX) < 3) return;
      binding.set(upsertKey(keys.toSpliced(i, 1), { ...keys[i], time: newTime }));
      seekTo(newTime);
    });
  };
  return (
    <>
      <span class="lane-name">{binding.label}</span>
      <div class="lane" ref={lane}>
        {keys.map((key, i) => (
          <button
            type="button"
            key={i}
            class="key"
            style={getPositionStyle(key.time, endTime)}
            aria-label={`${binding.label} key at ${key.time} s`}
            title={`${key.time} s`}
            onPointerDown={(press) => startKeyDrag(press, i)}
            onClick={({ detail }) => detail === 0 && seekTo(key.time)}
          />
        ))}
      </div>
    </>
  );
}

function Scrubber({ end: endTime }: { readonly end: number }): JSX.Element {
  const style = { '--filled': `${100 * clamp(time.value / endTime)}%` };
  return (
    <input
      type="range"
      aria-label="Time"
      min={0}
      max={endTime}
      step="any"
      value={time.value}
      style={style}
      onInput={({ currentTarget }) => seekTo(currentTarget.valueAsNumber)}
    />
  );
}

function Readout(): JSX.Element {
  return (
    <output aria-live="off">
      {time.value.toFixed(2)} <span>/ {timeline.value.duration.toFixed(2)} s</span>
    </output>
  );
}

/** An interactive clip plays past its duration, so its timeline grows in whole durations. */
function useEndTime(): number {
  const { duration, interactive } = timeline.value;
  if (!interactive && !isTimeUnbounded.value) return duration || 1;
  return (
    (duration || 1) *
    Math.max(1, Math.ceil(Math.max(time.value, job.value?.events?.at(-1)?.time ?? 0) / (duration || 1)))
  );
}

export function Timeline(): JSX.Element {
  const { markers, duration } = timeline.value;
  const endTime = useEndTime();
  const clicks = job.value?.events?.filter(({ type }) => !['pointer', 'drag', 'turn'].includes(type)) ?? [];
  const getPreviousMarkerTime = (): number => findMarkerTime(timeline.value, time.value, -1);
  return (
    <fieldset class="timeline" aria-label="Timeline" disabled={duration === 0}>
      <div class="transport">
        <Button icon="back" label="Previous frame" shortcut="←" onClick={() => stepFrames(-1)} />
        <Button
          icon={isPlaying.value ? 'pause' : 'play'}
          class="play"
          label={isPlaying.value ? 'Pause' : 'Play'}
          shortcut="Space"
          onClick={togglePlay}
        />
        <Button icon="forward" label="Next frame" shortcut="→" onClick={() => stepFrames(1)} />
      </div>
      <div class="lane track">
        <Scrubber end={endTime} />
        {markers.map(({ time: t, caption }, i) => (
          <i key={i} style={getPositionStyle(t, endTime)} title={caption} />
        ))}
        {clicks.map(({ time: t }, i) => (
          <i key={i} class="event" style={getPositionStyle(t, endTime)} />
        ))}
      </div>
      <div class="settings">
        <Readout />
        <Select
          label="Speed"
          value={String(speed.value)}
          options={SPEEDS}
          onChange={(factor) => {
            speed.value = Number(factor);
          }}
        />
        <Button
          icon="loop"
          label="Loop"
          shortcut="L"
          pressed={isLooping.value}
          onClick={() => {
            isLooping.value = !isLooping.value;
          }}
        />
      </div>
      {markers.length > 0 && (
        <div class="steps">
          <Button label="Previous step" onClick={() => seekTo(getPreviousMarkerTime())} />
          <Button label="Repeat step" onClick={() => playStep(getPreviousMarkerTime())} />
          <Button label="Next step" onClick={() => playStep(time.value)} />
        </div>
      )}
      {flattenBindings(paramBindings.value)
        .filter(getKeyframes)
        .map((binding) => (
          <KeyRow key={binding.id} binding={binding} end={endTime} />
        ))}
    </fieldset>
  );
}
