-- the projection of a curve of degree 32 in six-space to three-space
state = 141421;
rnd = n -> (state = state * 48271 % 2147483647; state % n);
form = (d, R) -> sum(rsort flatten entries basis(d, R), m -> (rnd 199 - 99) * m);
R = ZZ/32003[a..g];
I = ideal apply(5, i -> form(2, R));
print betti mingens eliminate({a, b, c}, I)
