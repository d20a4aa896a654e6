import { cosmos, fern, grass, vine } from './herbs.ts';
import { beech, birch, oak, pine, topiary, willow } from './trees.ts';

const dragon = `/* The growing dragon curve of Liu and Vaysman's Plant Growth Lab. Its ends are always 1 apart. */
#define STEPS 9       /* Generations [1, 12] */
#define K sqrt(0.5)

view: {
  color: 1 #b8402e
  initial line width: 2.5 pixels
}
derivation length: STEPS
Axiom: -(90) R(1,1)

R(x,s) : x < s solve dx/dt = s
R(x,s) : x = s produce -(45) R(0,s*K) +(45) H(s,s) +(45) L(0,s*K) -(45)
L(x,s) : x < s solve dx/dt = s
L(x,s) : x = s produce +(45) R(0,s*K) -(45) H(s,s) -(45) L(0,s*K) +(45)
H(x,s) : x > 0 solve dx/dt = -s
H(x,s) : x = 0 produce *

homomorphism
R(x,s) --> F(x)
L(x,s) --> F(x)
H(x,s) --> F(x)
`;

const leaf = `/* The family of leaves of the Plant Growth Lab. Five constants give the outline. */
#define STEPS 20      /* Steps until it is grown [4, 30] */
#define LA 5          /* First length of a piece of the midrib [1, 8] */
#define RA 1.1        /* Its growth in a step [1, 1.25] */
#define LB 1          /* First length of a piece of a vein [0.3, 4] */
#define RB 1.2        /* Its growth in a step [1, 1.3] */
#define PD 1          /* How fast a vein loses its vigour [0.25, 2] */

view: {
  color: 1 #b5d06e
  color: 2 #4c8c34
  initial line width: 1.5 pixels
}
derivation length: STEPS
Axiom: {;(2) . A(0) }

A(t) produce L(LA,RA) [-(60) B(t) .] [A(t+1)] [+(60) B(t) .]
B(t) : t > 0 produce L(LB,RB) B(t-PD)
L(s,r) produce L(s*r,r)

homomorphism
L(s,r) --> ;(1) G(s) ;(2)
`;

/** The source text of the built-in grammars, by species name. */
export const SPECIES: Readonly<Record<string, string>> = {
  oak,
  birch,
  pine,
  willow,
  beech,
  topiary,
  fern,
  cosmos,
  grass,
  vine,
  dragon,
  leaf,
};
