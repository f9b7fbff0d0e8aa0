-- the primary components of the parity binomial edge ideal of a wheel
n = 4;
R = QQ[x_0..x_n, y_0..y_n];
edge = (i, j) -> x_i * x_j - y_i * y_j;
I = ideal flatten apply(n, i -> {edge(i, (i + 1) % n), edge(i, n)});
P = primaryDecomposition I;
print sort pairs tally apply(P, codim)
