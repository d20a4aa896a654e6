export const fern = `/* A fern. Each frond unrolls from a tight coil as its internodes age. */
#define STEPS 44      /* Steps until it is grown [10, 50] */
#define FRONDS 15     /* Fronds in the crown [1, 24] */
#define ARCH 2.7      /* Degrees that each internode bends [0, 6] */

view: {
  color: 1 #6d7a34
  colors: 10 19 #2f6b2a #4f9434 #8cc04c
  leaf: l pinna 30
}
derivation length: STEPS
Axiom: C(0)

C(n) : n < FRONDS --> [&(42-2.2*n+ran(8)) +(nran(0,5)) A(0,0.85+ran(0.3),10+7*n/FRONDS)] /(137.5) C(n+1)
A(k,s,c) : k < 26 --> I(k,s,c,Q) A(k+1,s,c)

homomorphism
I(k,s,c,b) : {g = cubic(Q-b+1, 9-k/5); u = (k-3)/23; p = k < 4 ? 0 : s*g*(0.012+0.19*sin(180*u^0.65));} 1 -->
  &(ARCH+38*(1-g)*min(1,k/6)) !(0.008-0.00024*k) F(s*(0.046-0.001*k)*(0.3+0.7*g))
  [;(c+3*k/26) +(80-k) ~l(p)] [;(c+3*k/26) -(80-k) ~l(p)]
`;

export const cosmos = `/* A flowering plant in continuous time. Apices ripen and branch, internodes follow the logistic law, and flowers open. */
#define STEPS 12      /* Time until it is grown [4, 16] */
#define SPREAD 30     /* Degrees between a branch and its parent [10, 60] */
#define BLOOM 0.075   /* Length of a petal [0.03, 0.12] */
#include "kineform/flower.l"

view: {
  color: 1 #5d8c3a
  colors: 10 13 #3c7a30 #6aa544
  colors: 20 23 #ee74b0 #f9b4d4
  color: 24 #f2c029
  leaf: l pinna 55
  leaf: p petal 22
}
derivation length: STEPS
Axiom: _(0.06) [&(28) A(0.2,3,0.13)] [^(30) +(10) A(0,3,0.12)] [+(30) A(-0.5,2,0.13)] A(0.6,4,0.12)

A(t,n,l) : t < 1 solve dt/dt = 0.8
A(t,n,l) : t >= 1 && n > 0 produce I(0.002,l,n) /(80+ran(30)) [&(55) L(0,1.5*l)] [^(55) L(0,1.5*l)]
  [&(SPREAD+ran(10)) A(-ran(1),n-2,0.9*l)] ^(8) A(0,n-1,0.92*l)
A(t,n,l) : t >= 1 produce I(0.002,l,0) +(nran(0,12)) I(0.002,l*(0.3+ran(0.7)),0) &(ran(35)) K(0,BLOOM*(0.8+ran(0.3)))
I(x,l,n) solve dx/dt = logistic_rate(x, l, 2.6)
L(t,s) : t < 3 solve dt/dt = 1
K(t,s) : t < 3 solve dt/dt = 0.8

homomorphism
I(x,l,n) --> !(0.004+0.0016*max(n,0)*x/l) F(x/2) F(x/2)
L(t,s) --> ;(10+ran(4)) ~l(s*cubic(t,3))
`;

export const grass = `/* A tuft of grass, with stalks that nod under their seeds. */
#define STEPS 26      /* Steps until it is grown [6, 32] */
#define SPREAD 26     /* Degrees by which blades lean [5, 50] */
#define HEIGHT 0.7    /* Length of a blade [0.3, 1.2] */

view: {
  color: 1 #a9b062
  colors: 10 19 #3f7a30 #74a840 #b5c468
  colors: 20 23 #c9ac6e #ead9a8
  leaf: a blade 50
  leaf: b blade 115
  leaf: s lance 20
}
derivation length: STEPS
Axiom: C(0)

C(n) : n < 16 --> B B B B B B B B B B B B [/(ran(360)) &(4+ran(SPREAD/2)) A(0,0.8+ran(0.4))] C(n+1)
A(k,s) : k < 5 --> _(-0.07) !(0.004) F(0.2*s*HEIGHT) A(k+1,s)
A(k,s) : k < 9 --> _(-0.13) !(0.003) S S S S A(k+1,s)

decomposition
B --> /(137.5) [&(90) f(ran(0.07)) ^(90-ran(SPREAD)) L(HEIGHT*(0.55+ran(0.6)),10+ran(10),ran(2),Q)]
S --> F(0.012) /(137) [;(20+ran(4)) &(22) ~s(0.06)] [;(20+ran(4)) ^(28) ~s(0.05)]

homomorphism
L(s,c,kind,b) : kind < 1 --> ;(c) ~a(s*cubic(Q-b+1,9))
L(s,c,kind,b) --> ;(c) ~b(s*cubic(Q-b+1,9))
`;

export const vine = `/* Shoots that feel their way round an obstacle. Try --shape. */
#define STEPS 30      /* Steps until it is grown [6, 40] */
#define LEAF 0.13     /* Length of a leaf [0.05, 0.2] */
#include "kineform/wood.l"

view: {
  color: 1 #6f6a3c
  colors: 10 19 #2f6a30 #559a3c #97c050
  leaf: l toothed 35
  environment: avoid 0.8 0.35
}
derivation length: STEPS
Axiom: C(0)

C(n) : n < 9 --> [&(6+ran(14)) A(0) ?E(1,0,0,0)] /(137.5) C(n+1)
A(k) > ?E(d,x,y,z) : k < 22 --> @R(x,y,z) _(0.3) +(nran(0,9)) S(0.06,0.022-0.0008*k,Q)
  [/(ran(360)) &(55) @v L(LEAF*(1-k/50),10+k/3+ran(3),Q)] A(k+1)
`;
