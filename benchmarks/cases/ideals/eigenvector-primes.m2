-- the minimal primes of the eigenvectors of a cubic form in five variables
state = 141421;
rnd = n -> (state = state * 48271 % 2147483647; state % n);
form = (d, R) -> sum(rsort flatten entries basis(d, R), m -> (rnd 199 - 99) * m);
R = ZZ/32003[x_1..x_5];
I = minors(2, transpose vars R | jacobian ideal form(3, R));
P = minimalPrimes I;
print sort pairs tally apply(P, Q -> (codim Q, degree Q))
