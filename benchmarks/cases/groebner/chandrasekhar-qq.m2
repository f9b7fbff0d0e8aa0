-- the discretized H-equation in 8 variables over QQ
n = 8;
R = QQ[x_1..x_n];
I = ideal apply(1..n, i -> 27720 * 13 * (2 * n * x_i - x_i * (1 + sum(1..n-1, j -> (i / (i + j)) * x_j)) / 2 - 2 * n) * 2);
G = gens gb I;
print(numColumns G, sum(flatten entries G, size))
