-- the minimal primes of cyclic-6 over ZZ/32003
n = 6;
R = ZZ/32003[x_0..x_(n-1)];
I = ideal append(apply(1..n-1, k -> sum(n, i -> product(k, j -> x_((i+j) % n)))), product gens R - 1);
P = minimalPrimes I;
print sort pairs tally apply(P, Q -> (codim Q, degree Q))
