-- syzygies of a 2 by 6 matrix of quadrics over QQ
setRandomSeed 7;
R = QQ[a..d];
print numcols syz random(R^2,R^{6:-2})
