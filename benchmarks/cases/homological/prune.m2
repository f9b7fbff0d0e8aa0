-- a minimal presentation of a module with many redundant generators
setRandomSeed 7;
R = ZZ/101[a..e];
print numgens prune coker random(R^{60:0,20:-1},R^{50:0,30:-1,10:-2})
