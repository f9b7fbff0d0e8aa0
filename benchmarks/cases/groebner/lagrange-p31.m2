-- the critical points of a quadric on a quartic in five variables
state = 141421;
rnd = n -> (state = state * 48271 % 2147483647; state % n);
form = (d, R) -> sum(rsort flatten entries basis(d, R), m -> (rnd 199 - 99) * m);
R = ZZ/2147483647[x_1..x_5];
f = sum(5, d -> form(d, R));
I = ideal f + minors(2, jacobian matrix {{f, form(2, R) + form(1, R)}});
G = gens gb I;
print(numColumns G, sum(flatten entries G, size))
