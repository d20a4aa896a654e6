angle factor: 12
initial color: 1
initial line width: 0.1
tropism direction: 0,-1,0
initial elasticity: 0.1
contour sides: 6
function: bush.func
contour: 1 bush.con
surface: l bush.s 0.5 2 2
colors: 10 19 green gold
