import { wrap } from '../../math/scalar.ts';

/** A playing video that drifts by more than this many seconds is re-seeked. */
const MAX_DRIFT_SECONDS = 0.3;
/** If no new time is requested for this long, the clock counts as stopped. */
const IDLE_TIMEOUT_MILLISECONDS = 400;

/** A video that follows a clip's clock, by the browser's own decoder. It is silent. */
export class ClockedVideo {
  readonly element = Object.assign(document.createElement('video'), { muted: true, loop: true, playsInline: true });
  /** Resolves to whether the browser can play it. */
  readonly canPlay: Promise<boolean>;
  private requestedTime = NaN;
  private idleTimer: ReturnType<typeof setTimeout> | undefined;
  private readonly onChange: () => void;

  /** `onChange` is called when the element shows another frame. */
  constructor(bytes: Uint8Array, onChange: () => void) {
    this.onChange = onChange;
    this.element.addEventListener('seeked', onChange);
    this.element.src = URL.createObjectURL(new Blob([bytes as Uint8Array<ArrayBuffer>]));
    this.canPlay = this.waitForEvent('loadeddata').then(() => !this.element.error && this.element.videoWidth > 0);
  }

  /**
   * Resolves when the time is displayed. With `mayPlay`, consecutive times play through, which is smooth but inexact.
   */
  async seek(seconds: number, mayPlay: boolean): Promise<void> {
    const { element } = this;
    const step = seconds - this.requestedTime;
    this.requestedTime = seconds;
    if (step === 0 || !(await this.canPlay)) return;
    clearTimeout(this.idleTimer);
    if (!(mayPlay && step > 0 && step < MAX_DRIFT_SECONDS)) return this.pauseAndSeek();
    this.idleTimer = setTimeout(() => this.pauseAndSeek(), IDLE_TIMEOUT_MILLISECONDS);
    const drift = Math.abs(element.currentTime - this.mediaTime);
    if (!element.seeking && Math.min(drift, element.duration - drift) > MAX_DRIFT_SECONDS)
      element.currentTime = this.mediaTime;
    // `play` rejects if a pause interrupts it.
    if (element.paused) element.play().catch(() => {});
    this.onChange();
  }

  dispose(): void {
    clearTimeout(this.idleTimer);
    this.element.pause();
    URL.revokeObjectURL(this.element.src);
  }

  /**
   * A live recording may have no duration. Frame timestamps are rounded, so this is slightly after the requested time.
   */
  private get mediaTime(): number {
    const { duration } = this.element;
    return (Number.isFinite(duration) ? wrap(this.requestedTime, duration) : Math.max(0, this.requestedTime)) + 0.001;
  }

  private pauseAndSeek(): Promise<void> {
    this.element.pause();
    this.element.currentTime = this.mediaTime;
    return this.waitForEvent('seeked');
  }

  private waitForEvent(type: string): Promise<void> {
    const controller = new AbortController();
    return new Promise<void>((resolve) => {
      if (this.element.error) resolve();
      for (const eventType of [type, 'error'])
        this.element.addEventListener(eventType, () => resolve(), { signal: controller.signal });
    }).then(() => controller.abort());
  }
}
