-- product and rank of matrices over GF(2^8)
setRandomSeed 7;
K = GF(2,8);
A = random(K^300,K^300);
print rank(A*A)
