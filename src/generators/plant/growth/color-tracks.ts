import type { LinearColor } from '../../../math/color.ts';
import { lerp } from '../../../math/scalar.ts';
import { COLOR, PART_SIZE, type Parts } from '../turtle/parts.ts';
import { PALETTE_SIZE, type TurtleView, toPaletteIndex } from '../turtle/view.ts';

/** A track that equals `previousTrack` before `keyframe`, and `paletteIndex` from then on. */
interface ColorChange {
  readonly previousTrack: number;
  readonly keyframe: number;
  readonly paletteIndex: number;
}

/** The colour animation of the parts. Parts with the same colours at the same keyframes share a track. */
export class ColorTracks {
  /** Per part, its track, or -1 until it is visible. A track below `PALETTE_SIZE` is that constant palette index. */
  readonly partTracks: Int32Array;
  private readonly changes: ColorChange[] = [];
  private readonly palette: TurtleView['palette'];
  private keyframeCount = 0;

  constructor(partCount: number, { palette }: TurtleView) {
    this.partTracks = new Int32Array(partCount).fill(-1);
    this.palette = palette;
  }

  /** Records the colours of `parts` as the next keyframe. */
  addKeyframe(parts: Parts, epsilon: number): void {
    const keyframe = this.keyframeCount++;
    const newTracks = new Map<number, number>();
    this.partTracks.forEach((previousTrack, part) => {
      if (!parts.isVisible(part, epsilon)) return;
      const paletteIndex = toPaletteIndex(parts.numbers[PART_SIZE * part + COLOR]);
      if (previousTrack < 0) this.partTracks[part] = paletteIndex;
      else if (paletteIndex !== this.getPaletteIndex(previousTrack, keyframe)) {
        const createTrack = (): number =>
          PALETTE_SIZE + this.changes.push({ previousTrack, keyframe, paletteIndex }) - 1;
        this.partTracks[part] = newTracks.getOrInsertComputed(PALETTE_SIZE * previousTrack + paletteIndex, createTrack);
      }
    });
  }

  isAnimated(part: number): boolean {
    return this.partTracks[part] >= PALETTE_SIZE;
  }

  /** `keyframe` may be fractional. */
  sampleColor(track: number, keyframe: number): LinearColor {
    const [from, to] = [Math.floor(keyframe), Math.ceil(keyframe)].map(
      (integerKeyframe) => this.palette[this.getPaletteIndex(track, integerKeyframe)],
    );
    return [lerp(from[0], to[0], keyframe % 1), lerp(from[1], to[1], keyframe % 1), lerp(from[2], to[2], keyframe % 1)];
  }

  private getPaletteIndex(track: number, keyframe: number): number {
    let current = track;
    while (current >= PALETTE_SIZE) {
      const change = this.changes[current - PALETTE_SIZE];
      if (change.keyframe <= keyframe) return change.paletteIndex;
      current = change.previousTrack;
    }
    return current;
  }
}
