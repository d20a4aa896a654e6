/** Maps module names to turtle commands. */
export type CommandTable = Readonly<Record<string, string>>;

const parseCommandTable = (pairs: string): CommandTable =>
  Object.fromEntries(pairs.split(/(?<=[a-z]),\s+/).map((pair) => pair.split(' ')));

export const CPFG_COMMANDS =
  parseCommandTable(`F draw, G drawOnly, f move, g moveOnly, + left, - right, | turnAround, & pitchDown, ^ pitchUp, / rollRight,
  \\ rollLeft, [ push, ] pop, { open, } close, . vertex, ; nextColor, ' nextColor, , previousColor, # increaseWidth, ! decreaseWidth, _ elasticity,
  @o organ, @O organ, @c organ, @v level, $ level, @R setHeading, @M moveTo, @D scale, @Di scaleUp, @Dd scaleDown, @! sides, @# contour,
  @Gs tubeStart, @Gc tubeContinue, @Ge tubeEnd, @Ts tropism, @Ti tropismUp, @Td tropismDown, ?P query, ?H query, ?L query, ?U query,
  ?E query`);

export const FRACTINT_COMMANDS =
  parseCommandTable(`F draw, G move, + left, - right, | turnAround, [ push, ] pop, ! mirror, @ scaleUp, D bearingDraw,
  M bearingMove, \\ bearingLeft, / bearingRight, C nextColor, < addColor, > subtractColor`);
