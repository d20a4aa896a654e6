import type { Raycaster } from 'three';
import type { Hit } from '../../render/three/clip-object.ts';
import type { Ray } from '../../world/associations/scene-query.ts';
import type { Answer, Gesture, PickResult } from '../../world/interaction/event-manager.ts';
import { getDragType, INTERACTION, type InteractionFlags } from '../../world/interaction/interaction-flags.ts';
import { appendElement } from './dom.ts';
import { ModeBar } from './mode-bar.ts';
import { QueryCard } from './query-card.ts';

/** A press that moves more than this many pixels is a drag instead of a click. Touch is less precise. */
const MOUSE_SLOP = 4;
const TOUCH_SLOP = 10;
/** Hover picking is debounced by this long, because a raycast in a large scene is slow. */
const HOVER_DELAY_MILLISECONDS = 50;

interface PointerPosition {
  readonly clientX: number;
  readonly clientY: number;
}

/** The viewer's raycasting interface. */
export interface Picker {
  getRaycaster(pointer: PointerPosition): Raycaster;
  pick(raycaster: Raycaster, ignoresNode: (node: number) => boolean): Hit | undefined;
}

interface Press {
  readonly downEvent: PointerEvent;
  /** The object that a drag would grab. Without one, the drag controls the camera. */
  readonly grabbed?: PickResult;
  position: PointerPosition;
  isDrag: boolean;
  /** The last ray that was sent, as JSON. */
  lastSentRay?: string;
}

function toRay({ ray }: Raycaster): Ray {
  return { origin: ray.origin.toArray(), direction: ray.direction.toArray() };
}

/**
 * Converts clicks and drags on a canvas to gestures, and shows the mode bar and query results. The event manager lives
 * with the clip, which may be on another thread, so the viewer's host forwards each gesture.
 */
export class GestureController {
  onGesture: (gesture: Gesture) => Answer | Promise<Answer> = () => ({});
  readonly bar: ModeBar;
  private readonly card: QueryCard;
  private readonly canvas: HTMLCanvasElement;
  private readonly picker: Picker;
  private interactionFlags: InteractionFlags | undefined;
  private press: Press | undefined;
  private hoverTimer: ReturnType<typeof setTimeout> | undefined;
  /** The gesture in progress, followed by the pending ones. */
  private readonly queue: Gesture[] = [];

  constructor(canvas: HTMLCanvasElement, picker: Picker) {
    const panel = appendElement(canvas.parentElement as HTMLElement, 'div', { className: 'things' });
    this.canvas = canvas;
    this.picker = picker;
    this.bar = new ModeBar(panel, (degrees) => this.send({ type: 'rotate', degrees }));
    this.card = new QueryCard(panel);
    this.bar.onMode = (): void => this.card.show(undefined);
    // The capture phase runs before the camera controls, so that a grab can stop propagation.
    canvas.addEventListener('pointerdown', (event) => this.onPointerDown(event), { capture: true });
    // A tap's click event would arrive after the card has opened under the finger, and follow its link.
    canvas.addEventListener(
      'touchend',
      (event) => this.bar.mode !== 'use' && event.cancelable && event.preventDefault(),
    );
    canvas.addEventListener('pointermove', (event) => this.onPointerMove(event));
    for (const type of ['pointerup', 'pointercancel'] as const)
      addEventListener(type, (event) => this.onPointerUp(event));
  }

  setInteractionFlags(interactionFlags: InteractionFlags): void {
    this.interactionFlags = interactionFlags;
    this.bar.setModes(interactionFlags.modes);
    this.card.show(undefined);
  }

  /** Keeps the dragged object under the pointer. Call it when the camera may have moved. */
  updateDrag(): void {
    const { press } = this;
    if (!press?.grabbed || !press.isDrag) return;
    const ray = toRay(this.picker.getRaycaster(press.position));
    if (JSON.stringify(ray) !== press.lastSentRay) this.send({ type: 'move', ray });
    press.lastSentRay = JSON.stringify(ray);
  }

  private pick(pointer: PointerPosition): { picked: PickResult; flags: number } | undefined {
    const getFlags = (node: number): number => this.interactionFlags?.nodes[node] ?? 0;
    const raycaster = this.picker.getRaycaster(pointer);
    const hit = this.picker.pick(raycaster, (node) => (getFlags(node) & INTERACTION.intangible) !== 0);
    if (!hit) return undefined;
    const picked = { mode: this.bar.mode, target: hit.path, point: hit.point.toArray(), ray: toRay(raycaster) };
    return { picked, flags: getFlags(hit.node) };
  }

  private onPointerDown(event: PointerEvent): void {
    if (this.press && this.press.downEvent.pointerId !== event.pointerId) {
      // A second finger starts a pinch, unless the first is dragging an object.
      if (!this.press.grabbed) this.press.isDrag = true;
      return;
    }
    if (event.button !== 0) return;
    const hit = getDragType(this.bar.mode, this.interactionFlags?.union ?? 0) && this.pick(event);
    const grabbed = hit && getDragType(this.bar.mode, hit.flags) ? hit.picked : undefined;
    this.press = { downEvent: event, position: event, grabbed, isDrag: false };
    if (!grabbed) return;
    event.stopImmediatePropagation();
    this.canvas.setPointerCapture(event.pointerId);
  }

  private onPointerMove(event: PointerEvent): void {
    const { press, canvas } = this;
    if (event.buttons === 0) this.onHover(event);
    if (event.pointerId !== press?.downEvent.pointerId) return;
    const movedPixels = Math.hypot(event.clientX - press.downEvent.clientX, event.clientY - press.downEvent.clientY);
    press.position = event;
    if (!press.isDrag && movedPixels > (event.pointerType === 'touch' ? TOUCH_SLOP : MOUSE_SLOP)) {
      press.isDrag = true;
      if (press.grabbed) this.send({ type: 'grab', ...press.grabbed });
      if (press.grabbed) canvas.style.cursor = 'grabbing';
    }
    this.updateDrag();
  }

  private onPointerUp(event: PointerEvent): void {
    const { press } = this;
    if (event.pointerId !== press?.downEvent.pointerId) return;
    this.press = undefined;
    this.canvas.style.cursor = '';
    if (press.isDrag && press.grabbed) this.send({ type: 'release' });
    if (press.isDrag || event.type === 'pointercancel') return;
    const picked = press.grabbed ?? this.pick(event)?.picked;
    if (picked) this.send({ type: 'click', ...picked });
    else this.card.show(undefined);
  }

  private onHover(event: PointerEvent): void {
    const { canvas, interactionFlags } = this;
    const toFraction = (offset: number, size: number): number => Number((offset / size).toFixed(4));
    if (interactionFlags?.hearsPointer)
      this.send({
        type: 'pointer',
        shares: [toFraction(event.offsetX, canvas.clientWidth), toFraction(event.offsetY, canvas.clientHeight)],
      });
    clearTimeout(this.hoverTimer);
    if (!interactionFlags || interactionFlags.union + interactionFlags.modes.length === 0) return;
    this.hoverTimer = setTimeout(() => {
      if (!this.press) canvas.style.cursor = this.getCursor(event);
    }, HOVER_DELAY_MILLISECONDS);
  }

  private getCursor(pointer: PointerPosition): string {
    const { mode } = this.bar;
    if (mode === 'query') return 'help';
    const { flags = 0 } = this.pick(pointer) ?? {};
    if (mode === 'use' && flags & INTERACTION.clickable) return 'pointer';
    return getDragType(mode, flags) ? 'move' : '';
  }

  /** Gestures are handled one at a time. While one is pending, only the latest pointer move is kept. */
  private async send(gesture: Gesture): Promise<void> {
    const { queue } = this;
    const isMove = gesture.type === 'move' || gesture.type === 'pointer';
    if (isMove && queue.length > 1 && queue.at(-1)?.type === gesture.type) queue.pop();
    if (queue.push(gesture) > 1) return;
    try {
      for (; queue.length > 0; queue.shift()) {
        const { card, chosen } = await this.onGesture(queue[0]);
        if (card) this.card.show(card);
        if (chosen !== undefined) this.bar.setSelection(chosen);
      }
    } finally {
      queue.length = 0;
    }
  }
}
