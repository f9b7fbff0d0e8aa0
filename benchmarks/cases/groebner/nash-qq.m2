-- the mixed equilibria of a game of five players with two strategies each
state = 141421;
rnd = n -> (state = state * 48271 % 2147483647; state % n);
R = QQ[p_1..p_5];
I = ideal apply(gens R, own -> sum(subsets delete(own, gens R), others -> (rnd 19 - 9) * product others));
G = gens gb I;
print(numColumns G, sum(flatten entries G, size))
