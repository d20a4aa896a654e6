; Two entries
Twig { ; the first
  Angle 12
  Axiom c2FX
  X=@.7[+FX]!<1[-G@iq2FX]
  X=\20D/10M|
  F=
}
Step {
  Angle 4
  Axiom F
  F=F+F-F
}
