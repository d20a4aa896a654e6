/** The folding sequences of the built-in traditional models, by name. */
export const MODELS: Readonly<Record<string, string>> = {
  crane: `paper diamond: The crane
valley A to C: Fold in half
valley B to D: Fold in half again
squash B along O-C: Open the top flap and squash it
turn over
squash D along O-C: Squash this flap too

P = where O-CD meets D-CD to D-O
Q = where O-DA meets D-DA to D-O
crease D-CD to D-O, flap CD: Crease the lower edges to the middle
and crease D-DA to D-O, flap DA
crease along P-Q, moving O: Crease the top
petal D along P-Q: Lift one layer; the sides fold in
valley A-P to A-O, flap P: Fold the lower edges to the middle
and valley A-Q to A-O, flap Q
turn over

R = where O-BC meets B-BC to B-O
S = where O-AB meets B-AB to B-O
petal B along R-S: Petal fold this side too
valley A-R to A-O, flap R: Fold the lower edges to the middle
and valley A-S to A-O, flap S

W = 0.08 from O to A
N = 0.3 from O to A
inside reverse A through N at 20: Reverse one point up: the neck
inside reverse C through N at -22: Reverse the other: the tail
H = 0.22 from A to N
inside reverse A through H at 0: Reverse the tip: the head

valley through W at 0, flap B, by 76: Spread the wings
and mountain through W at 0, flap D, by 76
`,
  helmet: `paper diamond: The samurai helmet
valley A to C: Fold in half
valley B to C: Fold the corners down
and valley D to C
valley B to O, flap B: Fold both tips up
and valley D to O, flap D
M = middle of O-C
N = 0.38 from O to C
valley through N at 68, flap B: Fold the tips out as horns
and valley through N at -68, flap D
P = 0.6 from O to C
valley through P at 0, flap A: Fold one layer up
valley through M at 0, flap P: Fold the brim up
mountain through M at 0, flap C: Fold the last layer behind
`,
  swan: `paper diamond: The swan
crease A to C: Crease the middle
P = where A-B meets D-A to D-B
Q = where C-B meets D-C to D-B
valley D-A to D-B: Fold two edges to the crease
and valley D-C to D-B
turn over
valley D-P to D-B: Fold the long edges to the crease
and valley D-Q to D-B
E = 0.2 from B to AB
mountain along D-B, moving E: Fold in half, away from you
N = 0.44 from D to B
T = 0.1 from B to D
outside reverse B through T at 112: Wrap the short point up: the tail
outside reverse D through N at 55: Wrap the long point up: the neck
H = 0.25 from D to N
outside reverse D through H at 45: Wrap the tip forward: the head
`,
  cup: `paper diamond: The cup
valley C to A: Fold in half
P = where D-A meets B-D to B-A
Q = where B-A meets D-B to D-A
valley B to P: Fold one corner to the far edge
valley D to Q: Fold the other across it
valley along P-Q, flap C: Fold one layer down
mountain along P-Q, flap A: Fold the other behind
`,
};
