-- all differentials of the resolution of seven quadrics over QQ
setRandomSeed 7;
forms = (R, L) -> ideal apply(L, d -> random(d, R));
R = QQ[a..e];
C = res forms(R,toList(7:2));
print sum(1..length C, i -> numcols C.dd_i)
