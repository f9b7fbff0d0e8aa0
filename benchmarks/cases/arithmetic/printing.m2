-- three printed forms of a large matrix
setRandomSeed 7;
R = ZZ/101[a..c];
M = random(R^60,R^{60:-2});
print(width net M, #toString M, #toExternalString M)
