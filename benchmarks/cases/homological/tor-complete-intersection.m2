-- Tor of two modules over a complete intersection
state = 141421;
rnd = n -> (state = state * 48271 % 2147483647; state % n);
form = (d, R) -> sum(rsort flatten entries basis(d, R), m -> (rnd 199 - 99) * m);
S = ZZ/32003[a..e];
R = S / ideal apply(3, i -> form(2, S));
M = coker matrix table(2, 3, (i, j) -> form(1, R));
N = R^1 / ideal(form(1, R), form(2, R));
print apply(5, i -> (T := Tor_i(M, N); (dim T, degree T)))
