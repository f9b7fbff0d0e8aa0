-- the minimal primes of the binomial edge ideal of a cycle of length 8
n = 8;
R = QQ[x_0..x_(2*n-1)];
I = ideal apply(n, i -> x_i * x_(n + (i+1) % n) - x_((i+1) % n) * x_(n + i));
P = minimalPrimes I;
print sort pairs tally apply(P, Q -> (codim Q, degree Q))
