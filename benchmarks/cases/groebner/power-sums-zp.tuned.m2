-- ten power sums in ten variables, each set equal to a number
R = ZZ/32003[x_1..x_10];
I = ideal apply(1..10, k -> sum(gens R, v -> v^k) - k^2);
G = groebnerBasis(I, Strategy => "F4");
print(numColumns G, sum(flatten entries G, size))
