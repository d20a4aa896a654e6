#define N 3
#define GROW(x) ((x) * 1.1)
#if N > 2 && defined(GROW)
#define A0 30
#else
#define A0 20
#endif
lsystem: 0
seed: 4
define: { array a[2] = {1, 2}; }
Start: { n = 0; }
EndEach: { n = n + 1; if (n > 2) { a[0] = 2; } }
derivation length: N
ignore: +-
Axiom: @#(1) !(0.1) @Gs F(1) @Gc(3) F(1) @Ge A(1) ?P(0,0,0)
A(x) : { y = func(1, x / 4); } x < 5 { n = n + 1; } --> F(y) [+(A0) B ~l] /(137) A(GROW(x)) : 2
A(x) --> F(a[1]) [&(ran(20)) {. f(1) . + f(1) .} ] A(x) : 1
F(x) < B > ~l --> ;(2) F(x) %
decomposition
maximum depth: 2
B --> F(0.5) B
homomorphism
A(x) --> @O(x)
endlsystem
