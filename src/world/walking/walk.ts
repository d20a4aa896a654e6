import type { Box } from '../../math/aabb.ts';
import { createFirstPersonCamera, type FirstPersonPose } from '../../math/camera.ts';
import type { Stance } from '../building.ts';
import { Culler, type Seen } from '../cells/culler.ts';
import { findCells } from '../cells/find-cells.ts';
import { InstanceTable } from '../instance-table.ts';
import type { WorldClip } from '../world-clip.ts';
import { CharacterController, type Stride } from './character-controller.ts';
import { CollisionWorld } from './obstacles.ts';
import { findStart, isIndoors } from './start.ts';

/** The state of a walker after a step. */
export interface WalkState extends Required<Stance>, FirstPersonPose {
  /** Whether the walk started indoors. */
  readonly indoors: boolean;
  /** For a scene with a finish: the seconds from the first step until the finish is reached. */
  readonly race?: { readonly seconds: number; readonly isWon: boolean };
}

/** A first-person walk through a clip. Whatever the scene's `building` omits is computed from its geometry. */
export class Walk {
  readonly start: Stance;
  readonly indoors: boolean;
  private readonly finish: Box | undefined;
  private readonly culler: Culler;
  private readonly walker: CharacterController;
  private race = { seconds: 0, isWon: false };

  constructor(clip: WorldClip) {
    const { building = {} } = clip.scene;
    const frame = clip.seek(0);
    const instanceTable = new InstanceTable(clip.layout, frame);
    const collisionWorld = new CollisionWorld(instanceTable);
    const bounds = instanceTable.computeBounds(frame);
    this.start = building.start ?? findStart(collisionWorld, frame);
    this.finish = building.finish;
    this.indoors = isIndoors(collisionWorld, frame, this.start.position);
    const computedCells = this.indoors && !building.cells ? findCells(clip, instanceTable) : {};
    this.culler = new Culler(clip, { ...building, ...computedCells }, instanceTable);
    this.walker = new CharacterController(this.culler, collisionWorld, Math.min(bounds.min[1], this.start.position[1]));
    this.place(this.start);
  }

  get state(): WalkState {
    const { position, eye, heading, pitch } = this.walker;
    return { position, eye, heading, pitch, indoors: this.indoors, race: this.finish && this.race };
  }

  /** Teleports the walker, and restarts the race. */
  place(stance: Stance): void {
    this.walker.teleport(stance);
    this.race = { seconds: 0, isWon: false };
  }

  /** Applies input over an interval that ends at the clip's time `t`. */
  step(t: number, stride: Stride): WalkState {
    const { finish, race, walker } = this;
    walker.step(t, stride);
    if (finish && !race.isWon && (race.seconds > 0 || stride.forward || stride.right)) {
      const isWon = walker.position.every((value, axis) => value >= finish.min[axis] && value <= finish.max[axis]);
      this.race = { seconds: race.seconds + stride.seconds, isWon };
    }
    return this.state;
  }

  /** The walker's potentially visible set at `t`, for an image with this aspect ratio. */
  see(t: number, aspect: number): Seen {
    return this.culler.see(t, { ...createFirstPersonCamera(this.walker), aspect });
  }
}
