-- the inverse of the Hilbert matrix of size 120
n = 120;
H = matrix table(n, n, (i, j) -> 1 / (i + j + 1));
print sum flatten entries inverse H
