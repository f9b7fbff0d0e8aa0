-- Random ring elements and matrices.

export {"fillMatrix", "randomKRationalPoint", "randomMutableMatrix"}

-- A function that draws scalars of R, as elements of R or of a ring below it.
scalarSource = (R, o) -> (
    k := scalarRing R;
    if k.?order then (
        p := char k;
        if isQuotientRing k then return i -> random p;
        powers := matrix {apply(k.degree, i -> k_0^i)};
        i -> engineCombination(powers, apply(k.degree, i -> random p)))
    else if k.?cache then scalarSource(baseRing k, o)
    else if k === ZZ and o.Height >= 1 then i -> random o.Height
    else i -> random(k, Height => o.Height))
randomScalar = (R, o) -> promote((scalarSource(R, o)) 0, scalarRing R)

scan({QuotientRing, GaloisField, PolynomialRing, FractionField}, T -> random T := o -> R ->
    promote(randomScalar(R, o), R))

combinationOf := (columns, o) -> (
    R := ring columns;
    columns * map(source columns, R^1, pack(1, apply(numColumns columns, scalarSource(R, o)))))

monomialsOfDegree := (d, R) -> R.cache#(random, d) ??= basis(d, R)

-- A function that draws forms of degree d.
formSource := (d, R, o) -> (
    draw := scalarSource(R, o);
    if not R.?FlatMonoid then return if all(flatList d, zero) then draw else i -> 0;
    monomials := monomialsOfDegree(asDegree(R, d), R);
    count := numColumns monomials;
    i -> engineCombination(monomials, apply(count, draw)))

random(ZZ, Ring) := random(List, Ring) := o -> (d, R) -> promote((formSource(d, R, o)) 0, R)
random(ZZ, Module) := random(List, Module) := o -> (d, M) -> vector combinationOf(basis(d, M), o)
random Module := o -> M -> vector combinationOf(id_M, o)
random(ZZ, Ideal) := o -> (d, I) -> first entries super random(d, module I, o)
random(List, Ideal) := o -> (d, I) -> (
    if #d == degreeLength ring I and all(d, e -> instance(e, ZZ)) then first entries super random(d, module I, o)
    else apply(d, e -> random(e, I, o)))

-- Macaulay2's order of drawing where the degrees differ: the entries of one degree together, a monomial at a time.
randomByBlocks := (R, rows, columns, o) -> (
    degreeAt := (i, j) -> columns#j - rows#i;
    draw := scalarSource(R, o);
    everywhere := flatten table(#rows, #columns, identity);
    byDegree := partition(degreeAt, everywhere);
    flatten for d in unique apply(everywhere, degreeAt) list (
        (monomials, places) := (monomialsOfDegree(d, R), byDegree#d);
        drawn := apply(numColumns monomials, m -> apply(#places, draw));
        apply(#places, k -> places#k => engineCombination(monomials, apply(drawn, row -> row#k)))))

random(Module, Module) := Matrix => o -> (M, N) -> (
    R := ring M;
    if not isFreeModule N then return map(M, N, homomorphism combinationOf(basis(zeroDegree R, Hom(N, M)), o));
    (rows, columns) := (degrees M, degrees N);
    entry := (i, j) -> (
        if o.UpperTriangular and i >= j or o.Density < 1 and random 1. >= o.Density then 0
        else random(columns#j - rows#i, R, Height => o.Height));
    isFull := o.Density >= 1 and not o.UpperTriangular;
    isUniform := isFull and same rows and same columns;
    attempt := () -> (
        if #rows == 0 or #columns == 0 then map(M, N, 0)
        else if isFull and not isUniform and R.?FlatMonoid then map(M, N, randomByBlocks(R, rows, columns, o))
        else if isUniform then (
            draw := formSource(columns#0 - rows#0, R, o);
            map(M, N, transpose apply(#columns, j -> apply(#rows, draw))))
        else map(M, N, transpose table(#columns, #rows, (j, i) -> entry(i, j))));
    if not o.MaximalRank then return attempt();
    if R === ZZ then return unimodular(M, N, o);
    for tries to 1000 do if rank(f := attempt()) == min(#rows, #columns) then return f;
    error "found no matrix of maximal rank")

-- A map of free abelian groups that is split injective or surjective.
unimodular = (M, N, o) -> (
    triangular := F -> id_F + random(F, F, UpperTriangular => true, Height => o.Height);
    transpose triangular M * map(M, N, (i, j) -> if i == j then 1 else 0) * triangular N)

fillMatrix = method(Options => {Density => 1., Height => 10, UpperTriangular => false})
fillMatrix MutableMatrix := o -> A -> (
    draw := scalarSource(ring A, o);
    for j to numColumns A - 1 do for i to (if o.UpperTriangular then min(j, numRows A) else numRows A) - 1 do
        if o.Density >= 1 or random 1. < o.Density then A_(i, j) = draw i;
    A)
fillMatrix(MutableMatrix, ZZ) := o -> (A, count) -> (
    for round from 1 to count do A_(random numRows A, random numColumns A) = randomScalar(ring A, o);
    A)

randomMutableMatrix = method(Options => {Dense => false})
randomMutableMatrix(ZZ, ZZ, RR, ZZ) := o -> (m, n, zeroShare, bound) ->
    mutableMatrix map(ZZ^m, ZZ^n, (i, j) -> if random 1. < zeroShare then 0 else random(-bound + 1, bound - 1))

-- Cuts a projective variety over a finite field down to points, until one of them is rational.
randomKRationalPoint = method()
randomKRationalPoint Ideal := I -> (
    R := ring I;
    if not (scalarRing R).?order or not isHomogeneous I or dim I < 2 then
        error "expected a homogeneous ideal over a finite field, of a variety of positive dimension";
    for attempt to 1000 do
        for P in minimalPrimes(I + ideal random(R^1, R^{dim I - 1 : -1})) do if dim P == 1 and degree P == 1 then
            return P;
    error "found no rational point")
