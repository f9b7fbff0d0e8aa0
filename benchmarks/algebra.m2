-- Times polynomial arithmetic, Hilbert series and the operations on ideals: m2k --script benchmarks/algebra.m2

setRandomSeed 1
report = (name, compute) -> (
    (seconds, result) := toSequence elapsedTiming compute();
    << pad(name, 24) << toString seconds << " s   " << toString result << endl)

report("dense product", () -> (R := ZZ/65521[a..e]; f := (1 + sum gens R)^10; size(f * (f + 1))))
report("rational product", () -> (R := QQ[a..c]; f := (1/3 + a/2 - b/7 + c)^20; size(f * (f - a))))
report("sparse product", () -> (R := ZZ[a..f]; size((1 + a^3 + b^5*c + d*e^2 + f^7)^9 * (1 + f + e^4 + c*d^3 + a*b^2)^9)))
report("determinant", () -> size det genericMatrix(ZZ[x_1..x_49], 7, 7))
report("factoring", () -> (R := QQ[a..d]; #factor product(4, i -> random(4, R) + random(2, R) + i)))
report("rational inverse", () -> rank inverse random(QQ^80, QQ^80))
report("Hilbert series", () -> (R := ZZ/2[x_1..x_9]; size poincare monomialIdeal apply(500, i -> product(14, j -> R_(random 9)))))
report("saturation", () -> (R := ZZ/65521[a..e]; I := minors(2, random(R^2, R^{4 : -1})); degree saturate(I * (ideal vars R)^2)))
report("minimal primes", () -> (R := QQ[x_1..x_12]; #minimalPrimes permanents(2, genericMatrix(R, 3, 4))))
