-- Times Gröbner bases and resolutions of several kinds. It runs in m2k and in Macaulay2: m2k --script groebner.m2

setRandomSeed 1
k = ZZ/32003
ringOf = (field, n, order) -> field(monoid [Variables => n, MonomialOrder => order])
forms = (R, degrees) -> ideal apply(degrees, d -> random(d, R))
cyclic = R -> (
    n := numgens R;
    ideal append(apply(1 .. n - 1, size -> sum(n, i -> product(size, j -> R_((i + j) % n)))), product gens R - 1))
katsura = R -> (
    n := numgens R - 1;
    u := i -> if abs i <= n then R_(abs i) else 0;
    ideal append(apply(n, m -> sum(-n .. n, i -> u i * u(m - i)) - u m), sum(-n .. n, u) - 1))

basisSize = I -> numColumns gens gb I
totalRank = I -> sum values betti res I
withDifferentials = I -> (C := res I; sum(1 .. length C, i -> numColumns C.dd_i))
report = (name, work, input) -> (
    (seconds, size) := toSequence elapsedTiming work input;
    print(pad(name, 44) | pad(8, toString size) | pad(10, toString round(3, seconds)) | " s"))

report("cyclic-8", basisSize, cyclic ringOf(k, 8, GRevLex))
report("Katsura in 11 variables, 31-bit prime", basisSize, katsura ringOf(ZZ/2147483647, 11, GRevLex))
report("Katsura in 9 variables over QQ", basisSize, katsura ringOf(QQ, 9, GRevLex))
report("cyclic-7 in Lex", basisSize, cyclic ringOf(k, 7, Lex))
report("three quartic forms in Lex", basisSize, forms(ringOf(k, 4, Lex), {4, 4, 4}))
R = ringOf(k, 5, GRevLex)
report("syzygies of a 3 by 7 matrix of quadrics", numColumns @@ syz, random(R^3, R^{7 : -2}))
report("Betti numbers of 10 quadrics in 8 variables", totalRank, forms(ringOf(k, 8, GRevLex), toList(10 : 2)))
report("resolution of 7 quadrics in 5 variables, QQ", withDifferentials, forms(ringOf(QQ, 5, GRevLex), toList(7 : 2)))
