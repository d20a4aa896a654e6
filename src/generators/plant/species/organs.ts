/** Organs for any grammar to include, as `#include "kineform/wood.l"`. */
export const ORGAN_LIBRARY: Readonly<Record<string, string>> = {
  wood: `/* S(length, width, born) is an internode that lengthens for two steps and thickens until step STEPS.
   L(size, color, born) is the surface l, unfolding. T(k) is the tuft of a seedling.
   The grammar defines STEPS, LEAF and l. */
homomorphism
S(l,w,b) --> !(w*linear(Q-b+2, STEPS-b+2)) F(l*linear(Q-b+1, 2))
L(s,c,b) --> ;(c) ~l(s*cubic(Q-b+1, 3))
T(k) --> ;(17) [&(35) ~l(0.8*LEAF)] /(120) [&(35) ~l(0.8*LEAF)] /(120) [&(35) ~l(0.8*LEAF)]
`,
  flower: `/* K(age, size) is a flower that opens from age 0 to 3, with the surface p as petals, in colours 20 to 23 and 24. */
homomorphism
maximum depth: 14
K(t,s) --> [;(24) @O(0.5*s*cubic(t,2), 0.3*s*cubic(t,2), 0.5*s*cubic(t,2))] [P(t,s,11)]
P(t,s,n) : n > 0 --> [;(20+ran(4)) &(10+(58+ran(10))*logistic(t,3)) ~p(s*cubic(t,2.5))] /(360/11) P(t,s,n-1)
`,
};
