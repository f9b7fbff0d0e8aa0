-- Betti numbers of a monomial ideal
setRandomSeed 7;
R = QQ[x_1..x_14];
print sum values betti res monomialIdeal apply(25,i->product(3,j->R_(random 14)))
