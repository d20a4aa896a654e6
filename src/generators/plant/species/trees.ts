export const oak = `/* An oak: a short trunk that breaks into crooked limbs, each of which branches three times more. */
#define STEPS 24      /* Steps until it is grown [6, 30] */
#define SPREAD 52     /* Degrees between a branch and its parent [20, 80] */
#define CROOK 12      /* How much each internode wanders [0, 30] */
#define GIRTH 0.85    /* Width of the trunk [0.3, 1.5] */
#define LEAF 0.95     /* Length of a leafy twig [0.2, 1.4] */
#include "kineform/wood.l"

view: {
  color: 1 #8a7660
  colors: 10 19 #47722a #679636 #9cba4c
  bark: furrowed
  sprig: l lobed 24
}
derivation length: STEPS
Axiom: S(0.25,1.45*GIRTH,0) S(0.45,1.08*GIRTH,0) T(0)

/* The trunk, and an apex with its order, internode, count of internodes, their length and its width. */
T(k) : k < 2 --> S(0.75,GIRTH*(0.95-0.05*k),Q) &(ran(6)) /(137) T(k+1)
T(k) : k < 7 --> S(0.42,GIRTH*(1-0.09*k),Q) [&(SPREAD+30-7*k) _(0.12) A(1,0,8,0.62,0.42*GIRTH)] /(137+ran(20)) &(ran(8))
  [/(170) &(SPREAD+25-8*k) _(0.08) A(1,0,7,0.6,0.3*GIRTH)] T(k+1)
T(k) --> A(1,0,7,0.6,0.4*GIRTH)
A(o,k,n,l,w) : k >= n --> [L(LEAF,13+ran(7),Q)]
A(o,k,n,l,w) --> &(nran(0,CROOK)) +(nran(0,CROOK)) S(l,w*(1-0.85*k/n),Q) /(120+ran(40)) B(o,k,n,l,w) A(o,k+1,n,l,w)

decomposition
B(o,k,n,l,w) : o == 1 && k > 1 --> [&(SPREAD) A(2,0,5-2*k/n,0.7*l,0.5*w*(1-0.7*k/n))]
  [^(SPREAD) A(k > 3 ? 2 : 3,0,3,0.6*l,0.3*w*(1-0.7*k/n))]
B(o,k,n,l,w) : o == 2 --> [&(SPREAD) A(3,0,2,0.8*l,0.35*w)] [^(SPREAD) @v &(ran(40)) L(LEAF,10+ran(6),Q)]
B(o,k,n,l,w) : o == 3 --> [&(55) @v /(nran(0,30)) L(LEAF,10+ran(10),Q)] [^(55) @v /(nran(0,30)) L(LEAF,10+ran(10),Q)]
B(o,k,n,l,w) --> *
`;

export const birch = `/* A silver birch: one white leader, with rising branches whose twigs hang. */
#define STEPS 28      /* Steps until it is grown [6, 34] */
#define SPREAD 42     /* Degrees between a branch and the trunk [20, 80] */
#define DROOP 0.38    /* How much the twigs hang [0, 0.7] */
#define LEAF 0.7      /* Length of a leafy twig [0.2, 1] */
#include "kineform/wood.l"

view: {
  color: 1 #f1eee4
  color: 2 #6b5443
  colors: 10 19 #5f8f2f #8fb63e #c0cf58
  bark: papery
  sprig: l toothed 22
}
derivation length: STEPS
Axiom: _(0.08) S(0.2,0.42,0) S(0.9,0.32,0) S(0.9,0.29,0) T(0)

T(k) : k < 20 --> +(nran(0,3)) S(0.42,0.27-0.0125*k,Q) /(137) [&(SPREAD+ran(15)) A(0,7.5-k/3.4,0.08-0.003*k)]
  [/(160) &(SPREAD) A(0,5-k/6,0.05-0.0015*k)] T(k+1)
T(k) --> L(LEAF,18,Q)
A(k,n,w) : k >= n --> W(4)
A(k,n,w) --> _(0.08-0.05*k) ;(k > 0 ? 2 : 1) +(nran(0,9)) S(0.42,w*(1-0.8*k/n),Q) /(137) [&(55) W(k > 0 ? 3 : 0)] A(k+1,n,w)
W(n) : n > 0 --> _(-DROOP) S(0.3,0.01,Q) /(100+ran(60)) [&(50) L(LEAF,10+ran(10),Q)] [^(35) L(LEAF,10+ran(10),Q)] W(n-1)
`;

export const pine = `/* A young pine: a whorl of branches each year, with flat sprays of needles. */
#define STEPS 22      /* Steps until it is grown [6, 28] */
#define WHORLS 14     /* Tiers of branches [5, 18] */
#define REACH 0.42    /* Length of an internode of a branch [0.2, 0.7] */
#define LEAF 0.62     /* Length of a shoot [0.2, 1] */
#include "kineform/wood.l"

view: {
  color: 1 #80664f
  colors: 10 19 #335c38 #477a46 #7aa455
  bark: furrowed
  sprig: l needle 60
}
derivation length: STEPS
Axiom: S(0.2,0.56,0) S(0.9,0.42,0) T(0)

T(k) : k < WHORLS {u = 1-k/WHORLS;} --> S(0.42+0.2*u,0.04+0.35*u,Q) /(25+ran(30)) B(u) B(u) B(u) B(u) B(u) B(u) T(k+1)
T(k) --> S(0.3,0.03,Q) [L(LEAF,18,Q)] /(90) L(LEAF,17,Q)
A(k,n) : k >= n --> [L(LEAF,16+ran(4),Q)] /(90) L(LEAF,16+ran(4),Q)
A(k,n) --> +(nran(0,4)) S(REACH,0.015+0.01*(n-k),Q) [+(50) C(min(k,(n-k)/2))] [-(50) C(min(k,(n-k)/2))]
  [^(15) /(ran(180)) L(LEAF,10+ran(6),Q)] A(k+1,n)
C(n) : n < 1 --> &(ran(20)) /(nran(0,30)) L(LEAF,12+ran(8),Q)
C(n) --> &(8) S(0.7*REACH,0.014,Q) [+(45) &(ran(30)) L(LEAF,10+ran(7),Q)] [-(45) &(ran(30)) L(LEAF,10+ran(7),Q)] C(n-1)

decomposition
B(u) --> /(50+ran(20)) [&(58+46*u+nran(0,5)) @v _(0.07) A(0,6.5*u*(0.85+ran(0.3)))]
`;

export const willow = `/* A weeping willow: arching limbs, from which long shoots fall. */
#define STEPS 30      /* Steps until it is grown [6, 36] */
#define ARCH 0.13     /* How much the limbs bow [0, 0.3] */
#define HEM 1.6       /* Height at which the shoots stop [0.6, 4] */
#define LEAF 0.8      /* Length of a leafy twig [0.2, 1.2] */
#include "kineform/wood.l"

view: {
  color: 1 #6f6048
  color: 2 #a39a45
  colors: 10 19 #67923a #93b74c #c0d070
  bark: furrowed
  sprig: l lance 15
}
derivation length: STEPS
Axiom: S(0.25,1.05,0) S(0.7,0.78,0) +(5) S(0.8,0.7,0) T(0)

T(k) : k < 8 --> S(0.3,0.66-0.055*k,Q) /(137) [&(50-3.6*k) A(1,0,9-k/3,0.32-0.015*k)] T(k+1)
A(o,k,n,w) : k >= n --> W(0) ?P(0,9,0)
A(o,k,n,w) : o == 1 --> _(-ARCH*k/3.6) +(nran(0,9)) S(0.62,w*(1-0.88*k/n),Q) /(137) [&(50) A(2,0,k > 2 ? 3 : -1,0.25*w)] A(1,k+1,n,w)
A(o,k,n,w) --> _(-2*ARCH) S(0.5,w*(1-0.8*k/n),Q) /(137) [&(50) L(LEAF,10+ran(9),Q)] [+(60) L(LEAF,10+ran(9),Q)] [^(50) W(0) ?P(0,9,0)] A(2,k+1,n,w)

/* A shoot asks how high it is, and stops above the ground. */
W(k) > ?P(x,y,z) : y > HEM+ran(1.2) && k < 11 --> _(-0.6) ;(2) S(0.45,0.012,Q) /(70+ran(50)) [&(14) L(LEAF,10+ran(10),Q)] W(k+1)

decomposition
A(o,k,n,w) : n < 0 --> *
`;

export const topiary = `/* Clipped box. A shoot that leaves the shape stops, and those behind it fill the gaps. Try --shape. */
#define STEPS 16      /* Steps until it is grown [6, 22] */
#define SHOOT 0.075   /* Length of an internode [0.06, 0.12] */
#define LEAF 0.125    /* Length of a leafy twig [0.05, 0.2] */
#include "kineform/wood.l"

view: {
  color: 1 #77624a
  colors: 10 19 #2f5c25 #4c8430 #80ad44
  bark: furrowed
  sprig: l oval 24
  environment: prune 1 0.45
}
derivation length: STEPS
Axiom: S(0.03,0.1,0) S(0.25,0.065,0) S(0.22,0.06,0) T(0) ?E(1,0)

T(k) > ?E(inside,d) : k < 7 && (k < 2 || d < -0.12) --> S(0.1,0.05-0.006*k,Q) B(k) B(k) B(k) B(k) B(k) B(k) T(k+1)
T(k) --> %

/* An apex has an age and a vigour. It first finds the shape, then branches in it, and turns back when it leaves. */
A(k,v) > ?E(inside,d,x,y,z) : !inside && k == 0 --> @R(x,y,z) S(SHOOT,0.002+0.001*v*v,Q) A(0,v)
A(k,v) > ?E(inside,d,x,y,z) : inside || k < 0 --> +(nran(0,14)) S(SHOOT,0.002+0.001*v*v,Q) /(137) N(d) C(k,v,d) A(k+1,v)
A(k,v) > ?E(inside,d,x,y,z) : v > 0 && k < 5 --> @R(x,y,z) [f(d+0.5*LEAF) | D D D] /(ran(360)) &(40) A(-1,v-1)
A(k,v) > ?E(inside,d,x,y,z) --> @R(x,y,z) [f(d+0.5*LEAF) | D D D D] %

decomposition
maximum depth: 2
B(k) --> /(62) [&(105-15*k+nran(0,12)) A(-1,3) ?E(1,0,0,0,0)]
C(k,v,d) : v > 0 && (v > 1 || ran(1) < 0.3) && d > -0.3 && k >= 0 --> [&(42) A(1,v-1) ?E(1,0,0,0,0)]
C(k,v,d) --> *
N(d) : d < -0.02 && d > -0.1 --> [D]
N(d) --> *
D --> /(70+ran(40)) [&(45+ran(40)) L(LEAF,10+ran(10),Q)]
`;

export const beech = `/* A tree that shapes itself: buds in the light grow and branch toward it, and those in the shade stay dormant. */
#define STEPS 17      /* Steps until it is grown [6, 20] */
#define NEED 0.5      /* The light that a bud needs [0.4, 0.8] */
#define LEAF 0.75     /* Length of a leafy twig [0.2, 1.2] */
#include "kineform/wood.l"

view: {
  color: 1 #8a8478
  colors: 10 19 #a8522a #d9862e #ecc048
  sprig: l oval 24
  environment: light 0.4
}
derivation length: STEPS
Axiom: S(0.2,0.66,0) S(0.8,0.48,0) S(0.8,0.44,0) A(0.42) ?E(1,0,1,0)

A(w) > ?E(light,x,y,z) : light > NEED && Q < STEPS-1 --> _(0.16) +(nran(0,9)) S(0.3+0.7*w^0.7,w+0.01,Q) /(137)
  [&(48) A(0.52*w) ?E(1,0,1,0)] ^(10) A(0.82*w)

homomorphism
A(w) : w < 0.1 --> [@v ;(10+ran(10)) &(ran(30)) ~l(LEAF)] [+(60) ;(10+ran(10)) ~l(LEAF)] [-(60) ;(10+ran(10)) ~l(LEAF)]
`;
