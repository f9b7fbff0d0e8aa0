-- the cohomology of twists of the tangent sheaf of a quartic surface
state = 141421;
rnd = n -> (state = state * 48271 % 2147483647; state % n);
form = (d, R) -> sum(rsort flatten entries basis(d, R), m -> (rnd 199 - 99) * m);
S = ZZ/32003[a..d];
T = tangentSheaf Proj(S / form(4, S));
print table(3, 5, (i, d) -> rank HH^i T(d - 2))
