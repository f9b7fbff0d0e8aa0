-- the characteristic polynomial of a 9x9 matrix of linear forms
state = 141421;
rnd = n -> (state = state * 48271 % 2147483647; state % n);
form = (d, R) -> sum(rsort flatten entries basis(d, R), m -> (rnd 199 - 99) * m);
R = QQ[a..d, t];
M = matrix table(9, 9, (i, j) -> sub(form(1, R), t => 0));
print size det(M - t)
