-- Reimer-7 over ZZ/65521
n = 7;
R = ZZ/65521[x_1..x_n];
I = ideal apply(2..n+1, k -> sum(n, i -> 2 * (-1)^i * R_i^k) - 1);
G = groebnerBasis(I, Strategy => "F4");
print(numColumns G, sum(flatten entries G, size))
