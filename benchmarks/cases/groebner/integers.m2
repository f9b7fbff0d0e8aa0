-- Katsura-4 over ZZ
katsura = R -> (n := numgens R - 1;
    u := i -> if abs i <= n then R_(abs i) else 0;
    ideal append(apply(n, m -> sum(-n .. n, i -> u i * u(m - i)) - u m), sum(-n .. n, u) - 1));
R = ZZ[x_0..x_4];
print numcols gens gb katsura R
