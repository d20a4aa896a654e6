import { LIMITS } from '../../base/limits.ts';
import { lerp } from '../../math/scalar.ts';
import { findFirstChangeTime, type SceneEvent, type Simulation } from '../../scene/animation/simulate.ts';
import type { Pose } from '../../scene/graph/pose.ts';

/**
 * Caches the poses of each simulated step, so that scrubbing and baking do not repeat them, and interpolates between
 * steps.
 */
export class PoseCache<State extends { readonly poses: Float32Array }> {
  private readonly simulation: Simulation<State>;
  private readonly rate: number;
  /** Position and quaternion per body, by step. */
  private readonly steps: Float32Array[] = [];
  private events: readonly SceneEvent[] = [];
  private interval = {
    t: NaN,
    before: new Float32Array(0) as Float32Array,
    after: new Float32Array(0) as Float32Array,
    fraction: 0,
  };

  constructor(simulation: Simulation<State>, rate: number) {
    this.simulation = simulation;
    this.rate = rate;
  }

  /**
   * Events apply one step late, so that the step being interpolated toward stays valid and a live drag causes no
   * rewind.
   */
  listen(events: readonly SceneEvent[]): void {
    if (events === this.events) return;
    const unchangedCount = Math.max(0, Math.ceil(findFirstChangeTime(events, this.events) * this.rate - 1e-6)) + 1;
    this.steps.length = Math.min(this.steps.length, unchangedCount);
    this.events = events;
    this.interval.t = NaN;
    this.simulation.listen(events.map((event) => ({ ...event, time: event.time + 1 / this.rate })));
  }

  /** The state after the first step at or after `t`. */
  getState(t: number): State {
    const step = Math.max(0, Math.ceil(t * this.rate - 1e-6));
    this.getPoses(step);
    return this.simulation.at(step / this.rate);
  }

  writePose(pose: Pose, t: number, body: number): void {
    if (t !== this.interval.t) {
      const step = Math.max(0, Math.floor(t * this.rate + 1e-6));
      const fraction = t * this.rate - step;
      const before = this.getPoses(step);
      this.interval = { t, before, after: fraction > 1e-6 ? this.getPoses(step + 1) : before, fraction };
    }
    const { before: a, after: b, fraction } = this.interval;
    const i = 7 * body;
    const sign = a[i + 3] * b[i + 3] + a[i + 4] * b[i + 4] + a[i + 5] * b[i + 5] + a[i + 6] * b[i + 6] < 0 ? -1 : 1;
    pose.position(lerp(a[i], b[i], fraction), lerp(a[i + 1], b[i + 1], fraction), lerp(a[i + 2], b[i + 2], fraction));
    pose.quaternion(
      lerp(a[i + 3], sign * b[i + 3], fraction),
      lerp(a[i + 4], sign * b[i + 4], fraction),
      lerp(a[i + 5], sign * b[i + 5], fraction),
      lerp(a[i + 6], sign * b[i + 6], fraction),
    );
  }

  private getPoses(step: number): Float32Array {
    const { steps, simulation, rate } = this;
    while (steps.length <= step && steps.length * (256 + (steps[0]?.byteLength ?? 0)) < LIMITS.checkpointBytes)
      steps.push(simulation.at(steps.length / rate).poses);
    return steps[step] ?? simulation.at(step / rate).poses;
  }
}
