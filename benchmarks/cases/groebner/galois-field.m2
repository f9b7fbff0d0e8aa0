-- eight quadrics in nine variables over GF(3^5)
setRandomSeed 7;
forms = (R, L) -> ideal apply(L, d -> random(d, R));
R = GF(3,5)[x_0..x_8];
print numcols gens gb forms(R,toList(8:2))
