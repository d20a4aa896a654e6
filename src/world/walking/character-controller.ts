import { createOverlapTest } from '../../geometry/spatial/bvh-overlap.ts';
import { computePointBounds, padBounds } from '../../math/aabb.ts';
import { type Affine, determinant, invertAffine, multiplyAffines, transformPoint } from '../../math/affine.ts';
import { clamp, GRAVITY, getUnitCirclePoint, RADIANS_PER_DEGREE } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { Frame } from '../../scene/runtime/layout.ts';
import type { Stance } from '../building.ts';
import type { Culler } from '../cells/culler.ts';
import { BODY, CylinderCollider } from './body.ts';
import type { CollisionWorld, TriangleBuffer } from './obstacles.ts';

/** A walker's input for one interval. */
export interface Stride {
  /** The length of the interval. It is clamped to half a second. */
  readonly seconds: number;
  /** From -1 to 1. */
  readonly forward?: number;
  readonly right?: number;
  /** Degrees of yaw to the left, and of pitch upward. */
  readonly turn?: number;
  readonly tilt?: number;
  readonly runs?: boolean;
}

/** In m/s. */
const WALK_SPEED = 2.2;
const RUN_SPEED = 4.6;
const MAX_FALL_SPEED = 12;
/** Exponential smoothing rates per second: of the velocity toward the input, and of the eye toward the feet. */
const VELOCITY_SMOOTHING = 12;
const EYE_SMOOTHING = 11;
const MAX_INTERVAL = 0.5;
/** The maximum substep in seconds. A substep plus a depenetration then stays well below the body's radius. */
const MAX_SUBSTEP = 1 / 120;
const MAX_DEPENETRATION = 0.08;
/** Nearby triangles are collected again after moving this many metres. */
const RECOLLECT_DISTANCE = 0.1;
/** The tolerated penetration depth in metres. */
const PENETRATION_TOLERANCE = 0.005;
/** A platform that moves more than this many metres in one interval has teleported, and leaves the walker behind. */
const MAX_PLATFORM_MOVE = 4;

/** A kinematic character controller in a clip. */
export class CharacterController {
  /** The position of the feet. */
  position: Vec3 = [0, 0, 0];
  /** Degrees to the left of -Z, and above the horizon. */
  heading = 0;
  pitch = 0;
  private readonly culler: Culler;
  private readonly collisionWorld: CollisionWorld;
  private readonly floor: number;
  private readonly collider = new CylinderCollider();
  private velocity: [x: number, y: number, z: number] = [0, 0, 0];
  private isGrounded = true;
  /** The eye's offset from its usual height, which smooths steps. */
  private eyeOffset = 0;
  private support = -1;
  /** The world matrix of the moving platform underfoot at the last step. */
  private platformMatrix: Affine | undefined;

  /** An infinite floor at the height `floor` catches the walker where the scene has none. */
  constructor(culler: Culler, collisionWorld: CollisionWorld, floor: number) {
    this.culler = culler;
    this.collisionWorld = collisionWorld;
    this.floor = floor;
  }

  get eye(): Vec3 {
    return vec3.add(this.position, [0, BODY.eye + this.eyeOffset, 0]);
  }

  teleport({ position, heading = 0, pitch = 0 }: Stance): void {
    this.position = position;
    this.heading = heading;
    this.pitch = pitch;
    this.velocity = [0, 0, 0];
    this.isGrounded = true;
    this.eyeOffset = 0;
    this.platformMatrix = undefined;
  }

  /** Applies input over an interval that ends at the clip's time `t`. */
  step(t: number, { seconds: interval, forward = 0, right = 0, turn = 0, tilt = 0, runs = false }: Stride): void {
    const seconds = clamp(interval, 0, MAX_INTERVAL);
    const substepCount = Math.ceil(seconds / MAX_SUBSTEP - 1e-9);
    const speed = (runs ? RUN_SPEED : WALK_SPEED) / Math.max(1, Math.hypot(forward, right));
    const queryRadius =
      BODY.height + 2 * BODY.step + MAX_FALL_SPEED * seconds + (this.platformMatrix ? MAX_PLATFORM_MOVE : 0);
    const { frame, moving } = this.culler.near(
      t,
      createOverlapTest([...this.position, ...this.position], 0, queryRadius),
    );
    this.pitch = clamp(this.pitch + tilt, -85, 85);
    if (this.platformMatrix) this.followPlatform(frame, this.platformMatrix);
    let triangles = undefined as TriangleBuffer | undefined;
    let collectCenter = this.position;
    for (let substep = 0; substep < substepCount; substep++) {
      if (!triangles || vec3.length(vec3.subtract(this.position, collectCenter)) > RECOLLECT_DISTANCE) {
        collectCenter = this.position;
        triangles = this.collectTriangles(frame, collectCenter, moving);
      }
      this.heading += turn / substepCount;
      const [cosine, sine] = getUnitCirclePoint(this.heading);
      this.integrate(
        triangles,
        seconds / substepCount,
        speed * (right * cosine - forward * sine),
        -speed * (forward * cosine + right * sine),
      );
    }
    if (substepCount === 0) this.heading += turn;
    const { instanceTable } = this.collisionWorld;
    const isOnPlatform = this.isGrounded && moving.includes(this.support) && !instanceTable.getShape(this.support).skin;
    this.platformMatrix = isOnPlatform ? instanceTable.getWorldMatrix(frame, this.support).slice() : undefined;
  }

  /** The triangles that the body may touch on its way to a point, with a margin. */
  private collectTriangles(frame: Frame, to: Vec3, moving?: readonly number[]): TriangleBuffer {
    const box = padBounds(
      computePointBounds([...this.position, ...to]),
      BODY.radius + RECOLLECT_DISTANCE + 3 * MAX_DEPENETRATION,
    );
    box.min[1] -= BODY.step;
    box.max[1] += BODY.height;
    return this.collisionWorld.collectTriangles(frame, box, moving);
  }

  /**
   * Moves with the platform underfoot, as far as static walls allow. Dynamic instances are already at their new
   * positions.
   */
  private followPlatform(frame: Frame, worldFromOld: Affine): void {
    if (determinant(worldFromOld) === 0) return;
    const newFromOld = multiplyAffines(
      this.collisionWorld.instanceTable.getWorldMatrix(frame, this.support),
      invertAffine(worldFromOld),
    );
    const to = transformPoint(newFromOld, this.position);
    const displacement = vec3.subtract(to, this.position);
    if (vec3.length(displacement) > MAX_PLATFORM_MOVE || vec3.length(displacement) < 1e-9) return;
    const triangles = this.collectTriangles(frame, to);
    const count = Math.ceil(vec3.length(displacement) / MAX_DEPENETRATION);
    for (let i = 0; i < count; i++) {
      const [x, y, z] = this.position;
      this.tryMove(
        triangles,
        x + displacement[0] / count,
        y + displacement[1] / count,
        z + displacement[2] / count,
        false,
      );
    }
    this.heading += Math.atan2(newFromOld[6], newFromOld[8]) / RADIANS_PER_DEGREE;
  }

  private integrate(triangles: TriangleBuffer, dt: number, targetVelocityX: number, targetVelocityZ: number): void {
    const { velocity } = this;
    const [x, y, z] = this.position;
    const blend = 1 - Math.exp(-VELOCITY_SMOOTHING * dt);
    velocity[0] += blend * (targetVelocityX - velocity[0]);
    velocity[2] += blend * (targetVelocityZ - velocity[2]);
    if (Math.hypot(velocity[0], velocity[2], targetVelocityX, targetVelocityZ) < 1e-3)
      velocity.fill(0, 0, 1).fill(0, 2);
    velocity[1] = this.isGrounded ? 0 : Math.max(-MAX_FALL_SPEED, velocity[1] - GRAVITY * dt);
    const toX = x + velocity[0] * dt;
    const toY = y + velocity[1] * dt;
    const toZ = z + velocity[2] * dt;
    // A walker that can neither advance nor fall is wedged, and stands there.
    const hasMoved = this.tryMove(triangles, toX, toY, toZ, true) || this.tryMove(triangles, x, toY, z, true);
    if (!hasMoved) this.isGrounded = true;
    this.eyeOffset = Math.abs(this.eyeOffset) < 1e-4 ? 0 : this.eyeOffset * Math.exp(-EYE_SMOOTHING * dt);
  }

  /**
   * Tries to move to a nearby position, sliding along obstacles. The move is rejected if it would deepen any
   * penetration, so no wall is ever crossed. With `snapsToGround`, the feet follow the ground.
   */
  private tryMove(triangles: TriangleBuffer, toX: number, toY: number, toZ: number, snapsToGround: boolean): boolean {
    const { collider } = this;
    const [x, z] = this.depenetrate(triangles, toX, toY, toZ);
    const ground = snapsToGround ? Math.max(collider.findGround(triangles, x, toY, z), this.floor) : -Infinity;
    const isOnGround = ground >= toY - (this.isGrounded ? BODY.step : 0);
    const y = isOnGround ? ground : toY;
    // A step up can put the head under a ceiling, and a step down the knees against an edge.
    const [endX, endZ] = y === toY ? [x, z] : this.depenetrate(triangles, x, y, z);
    const { depth, staticDepth } = collider;
    if (depth > PENETRATION_TOLERANCE) {
      collider.measurePenetration(triangles, ...this.position);
      if (depth > collider.depth || staticDepth > Math.max(PENETRATION_TOLERANCE, collider.staticDepth)) return false;
    }
    if (snapsToGround && this.isGrounded) this.eyeOffset = clamp(this.eyeOffset + this.position[1] - y, -0.6, 0.3);
    if (snapsToGround) {
      this.isGrounded = isOnGround;
      this.support = collider.support;
    }
    this.position = [endX, y, endZ];
    return true;
  }

  /** Depenetrates the body horizontally, and returns its x and z. The collider is left measured there. */
  private depenetrate(triangles: TriangleBuffer, fromX: number, y: number, fromZ: number): [x: number, z: number] {
    const { collider } = this;
    let x = fromX;
    let z = fromZ;
    let budget = MAX_DEPENETRATION;
    collider.measurePenetration(triangles, x, y, z);
    for (let iteration = 0; iteration < 6 && collider.depth > 1e-6 && budget > 0; iteration++) {
      const push = Math.min(collider.depth, budget);
      x += push * collider.normalX;
      z += push * collider.normalZ;
      budget -= push;
      collider.measurePenetration(triangles, x, y, z);
    }
    return [x, z];
  }
}
