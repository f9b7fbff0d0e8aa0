-- a saturation of a product of two curves by one of them
state = 141421;
rnd = n -> (state = state * 48271 % 2147483647; state % n);
form = (d, R) -> sum(rsort flatten entries basis(d, R), m -> (rnd 199 - 99) * m);
R = ZZ/32003[a..e];
J = ideal apply(3, i -> form(2, R));
I = J^2 * ideal apply(3, i -> form(2, R));
K = saturate(I, J);
print(codim K, degree K)
