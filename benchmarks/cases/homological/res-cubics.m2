-- Betti numbers of eight cubics in five variables
state = 271828;
rnd = n -> (state = state * 48271 % 2147483647; state % n);
form = (d, R) -> sum(rsort flatten entries basis(d, R), m -> (rnd 199 - 99) * m);
R = ZZ/32003[x_1..x_5];
I = ideal apply(8, i -> form(3, R));
print betti res I
