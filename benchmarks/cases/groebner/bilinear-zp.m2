-- twelve bilinear equations in two sets of six unknowns
state = 141421;
rnd = n -> (state = state * 48271 % 2147483647; state % n);
R = ZZ/65521[x_1..x_12];
side = k -> prepend(1, take(gens R, {6 * k, 6 * k + 5}));
I = ideal apply(12, i -> sum(side 0, u -> sum(side 1, v -> rnd 65521 * u * v)));
G = gens gb I;
print(numColumns G, sum(flatten entries G, size))
