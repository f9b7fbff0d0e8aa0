-- the primes of cyclic-5 over QQ
cyclic = R -> (n := numgens R;
    ideal append(apply(1 .. n - 1, k -> sum(n, i -> product(k, j -> R_((i + j) % n)))), product gens R - 1));
R = QQ[x_0..x_4];
print(#decompose cyclic R)
