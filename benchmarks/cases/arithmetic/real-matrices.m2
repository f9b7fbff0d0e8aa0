-- products of matrices of 53 bits
setRandomSeed 7;
A = random(RR^400,RR^400);
print numrows(A*A*A)
