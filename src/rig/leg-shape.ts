/** The dimensions of a leg and its foot, in metres. */
export interface LegShape {
  readonly thigh: number;
  readonly shin: number;
  /** The height of the ankle above the sole. */
  readonly ankle: number;
  /** The distance of the heel behind the ankle. `ball` and `toe` are distances in front of it. */
  readonly heel: number;
  readonly ball: number;
  readonly toe: number;
}

export const DEFAULT_LEG_LENGTH = 0.72;

/** The humanoid's leg, with `length` from hip to ankle. The foot's size is constant. */
export function createLegShape(length: number = DEFAULT_LEG_LENGTH): LegShape {
  return { thigh: length / 2, shin: length / 2, ankle: 0.085, heel: 0.06, ball: 0.115, toe: 0.195 };
}
