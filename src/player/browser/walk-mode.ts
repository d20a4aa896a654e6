import type { View } from '../../catalog/view.ts';
import type { Stance } from '../../world/building.ts';
import type { WalkState } from '../../world/walking/walk.ts';
import type { PlayerFrame, WalkRequest } from '../clip-stream.ts';
import { WalkControls } from './walk-controls.ts';

/**
 * A viewer's walk mode. The walker lives with the clip, which may be on another thread: the host passes each request to
 * the clip's stream, and the returned frame has the walker's new state.
 */
export class WalkMode {
  /** The walker's state, from the first frame of a walk until the first frame after it. */
  state: WalkState | undefined;
  /** Called when a walk starts or stops. Both need a new frame. */
  onToggle: (isActive: boolean) => void = () => {};
  /** Called with each new walker state and the clip's time. */
  onStep: (state: WalkState, time: number) => void = () => {};
  private readonly canvas: HTMLCanvasElement;
  private controls: WalkControls | undefined;
  private teleportTo: WalkRequest['teleportTo'];

  constructor(canvas: HTMLCanvasElement) {
    this.canvas = canvas;
  }

  get isActive(): boolean {
    return this.controls !== undefined;
  }

  /** Without a stance, it resumes where the last walk in this clip ended. */
  start(teleportTo?: Stance | 'start'): void {
    this.teleportTo = teleportTo;
    if (this.controls) return;
    this.controls = new WalkControls(this.canvas, { leave: () => this.stop(), restart: () => this.start('start') });
    this.onToggle(true);
  }

  stop(): void {
    if (!this.controls) return;
    this.controls.dispose();
    this.controls = undefined;
    this.onToggle(false);
  }

  toggle(): void {
    if (this.isActive) this.stop();
    else this.start();
  }

  /**
   * The request for the next frame. A stereo pair or a wireframe shows more than the walker's frustum, so neither is
   * culled.
   */
  createRequest({ stereo, shading }: View): WalkRequest | undefined {
    if (!this.controls) return undefined;
    const { teleportTo, canvas } = this;
    this.teleportTo = undefined;
    const usesCulling = !stereo && shading !== 'wireframe';
    return {
      ...this.controls.takeStride(),
      teleportTo,
      aspect: usesCulling ? canvas.width / canvas.height : undefined,
    };
  }

  applyFrame({ walker, time }: PlayerFrame): void {
    this.state = walker;
    if (!walker || !this.controls) return;
    this.controls.showState(walker);
    this.onStep(walker, time);
  }
}
