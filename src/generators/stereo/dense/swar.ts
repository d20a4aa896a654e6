// SIMD within a register (SWAR): four numbers below 128 share one 32-bit word, so that one integer operation processes
// all four lanes.

/** Multiply by this to broadcast a number to every lane. */
const BROADCAST = 0x01010101;
const HIGH_BITS = 0x80808080 | 0;

/** Per lane, max(a - b, 0). */
const subtractSaturated = (a: number, b: number): number => {
  const differences = ((a | HIGH_BITS) - b) | 0;
  const noBorrowBits = differences & HIGH_BITS;
  return differences & ((noBorrowBits - (noBorrowBits >>> 7)) | 0);
};

const minLanes = (a: number, b: number): number => (a - subtractSaturated(a, b)) | 0;

/** The population count of each nibble. */
const countNibbleBits = (bits: number): number => {
  const pairs = (bits - ((bits >>> 1) & 0x55555555)) | 0;
  return ((pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333)) | 0;
};

/** The branchless minimum of two 32-bit integers. */
const minInt32 = (a: number, b: number): number => {
  const difference = (b - a) | 0;
  return (a + (difference & (difference >> 31))) | 0;
};

/** Destructure this into module constants: V8 reloads an imported binding at every use, but folds a constant. */
export const SWAR = {
  BROADCAST,
  subtractSaturated,
  minLanes,
  countNibbleBits,
  minInt32,
};
