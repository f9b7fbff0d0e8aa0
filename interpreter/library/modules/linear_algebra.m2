-- Ranks, inverses, linear equations and normal forms.

export {
    "LUdecomposition", "QRDecomposition", "SVD", "columnRankProfile", "eigenvalues", "eigenvectors",
    "nullSpace", "pivots", "rank", "reducedRowEchelonForm", "rowRankProfile", "smithNormalForm", "solve"}

-- The rank at one point, which is at most the rank.
rankAtPoint := f -> (
    R := ring f;
    k := coefficientRing R;
    #enginePivotColumns (map(k, R, apply(numgens R, i -> (i + 3)^5 % 1009))) f)

-- Over a domain, the rank of the column space is the number of rows in which an echelon form has a lead term.
echelonRank := f -> (
    (J, up, down) := flatPresentation ring f;
    P := ring J;
    S := P.cache#rank ??= workingRing(coefficientRing P, numgens P, {MonomialOrder => {Position => Up, GRevLex}});
    into := map(S, P, generators S);
    (F, vanishing) := (S^(numRows f), into J);
    echelon := generators gb(map(F, , into up f) | id_F ** generators vanishing);
    rows := engineLeadRows echelon;
    #unique for j to #rows - 1 list if echelon_(rows#j, j) % vanishing == 0 then continue else rows#j)

rank = method(TypicalValue => ZZ)
rank Matrix := f -> (
    R := ring f;
    full := min(numRows f, numColumns f);
    if not isBetweenFreeModules f then rank image f
    else if R === ZZ or isField R then #enginePivotColumns f
    else if isFlatPolynomialRing R and isCommutative R and not hasInverses R and rankAtPoint f == full then full
    else numRows f - rank cokernel f)
rank Module := M -> (
    R := ring M;
    difference := spanRank -> spanRank spanningColumns M - spanRank relations M;
    if isFreeModule M then numgens M
    else if R === ZZ or isField R then difference rank
    -- Without relations, multiples of a vector keep the row of their lead term in any order.
    else if first flatPresentation R == 0 then difference(f -> #unique leadComponent leadMonomials gb f)
    else if not isGradedOverField M and isCommutative R then difference echelonRank
    else if dim M < dim R then 0
    else if degree M % degree R == 0 then degree M // degree R
    else degree M / degree R)

inverse Matrix := f -> f.cache.inverse ??= (
    R := ring f;
    (M, N) := (target f, source f);
    -- Except over a field, Macaulay2 settles for a right inverse.
    if isField R and isBetweenFreeModules f and numRows f != numColumns f then error "expected square matrix";
    if isField R and isBetweenFreeModules f then
        map(N, M, freeMap(engineSolve(f, id_M) ?? error "matrix not invertible"))
    else if f * (g := id_M // f) == 1 and (isBetweenFreeModules f or g * f == 1) then g
    else error "matrix not invertible")

-- Integer and rational matrices are taken to floating point for the numerical methods.
floating := f -> if instance(ring f, InexactField) then f else numeric f

withPrecision := (bits, f) -> promote(f, if instance(ring f, ComplexField) then CC_bits else RR_bits)
requireBooleans := (o, names) -> for name in names do
    if not instance(o#name, Boolean) then error("expected option ", toString name, " to be true or false")

-- Invertible and MaximalRank are promises that could only save time.
solve = method(Options => {ClosestFit => false, Invertible => false, MaximalRank => false, Precision => 0})
solve(Matrix, Matrix) := o -> (A, b) -> (
    requireBooleans(o, {ClosestFit, Invertible, MaximalRank});
    (A, b) = overOneRing(A, b);
    if numRows A != numRows b then error "expected matrices with the same number of rows";
    if o.Precision > 0 then (A, b) = (withPrecision(o.Precision, A), withPrecision(o.Precision, b));
    if o.ClosestFit then freeMap engineLeastSquares(floating A, floating b)
    else if not isField ring A then (if A * (x := b // A) == b then x)
    else if (found := engineSolve(A, b)) =!= null then freeMap found)
solve(Matrix, Vector) := o -> (A, b) -> if (x := solve(A, matrix b, o)) =!= null then vector x

nullSpace = method()
-- Over prime fields, Macaulay2 sets the free unknowns to 1 and not to -1.
nullSpace Matrix := f -> (
    found := freeMap engineNullSpace f;
    if isQuotientRing ring f then -found else found)
reducedRowEchelonForm = method()
reducedRowEchelonForm Matrix := f -> freeMap engineEchelonForm f
columnRankProfile = method()
columnRankProfile Matrix := enginePivotColumns
rowRankProfile = method()
rowRankProfile Matrix := f -> enginePivotColumns transpose f

LUdecomposition = method()
LUdecomposition Matrix := engineLU
QRDecomposition = method()
QRDecomposition Matrix := f -> engineQR floating f

SVD = method(Options => {DivideConquer => true})
SVD Matrix := o -> f -> (
    requireBooleans(o, {DivideConquer});
    (values, left, right) := engineSVD floating f;
    (VerticalList apply(values, realPart), left, right))

-- The entries below the diagonal of a Hermitian matrix are not read.
fromUpperTriangle := f -> (
    if numRows f != numColumns f then error "expected a square matrix";
    rows := entries f;
    map(target f, source f, (i, j) -> if i <= j then rows#i#j else conjugate rows#j#i))

complexSquare := (f, o) -> promote(if o.Hermitian then fromUpperTriangle f else f, CC_(precision f))

eigenvectors = method(Options => {Hermitian => false})
eigenvectors Matrix := o -> f -> (
    (values, vectors) := engineEigenvectors complexSquare(f = floating f, o);
    if not o.Hermitian then return (VerticalList values, vectors);
    ascending := sortedBy(toList(0 ..< #values), i -> realPart values#i);
    (VerticalList apply(values_ascending, realPart), lift(vectors_ascending, ring f)))
eigenvalues = method(Options => options eigenvectors)
eigenvalues Matrix := o -> f -> (
    values := engineEigenvalues complexSquare(floating f, o);
    VerticalList if o.Hermitian then sort apply(values, realPart) else values)

magnitudes := x -> (
    if instance(x, Number) then {abs x}
    else if instance(x, RingElement) then flatten apply(listForm x, term -> magnitudes last term)
    else flatten apply(flatten entries matrix x, magnitudes))
scan({RingElement, Matrix, MutableMatrix, Vector}, T -> (
    norm T := x -> norm(infinity, x);
    norm(Number, T) := norm(InfiniteNumber, T) := (p, x) -> (
        sizes := prepend(abs 0_(scalarRing ring x), magnitudes x);
        if p === infinity then max sizes else (sum(sizes, a -> a^p))^(1 / p))))

-- Unlike a number on its own, a complex coefficient has each of its parts cleaned.
cleanCoefficient := (epsilon, c) -> (
    if instance(c, CC) then toCC(clean(epsilon, realPart c), clean(epsilon, imaginaryPart c)) else clean(epsilon, c))
clean(RR, RingElement) := (epsilon, f) ->
    sum(listForm f, (powers, c) -> cleanCoefficient(epsilon, c) * (ring f)_powers) + 0_(ring f)
clean(RR, Matrix) := (epsilon, f) ->
    map(target f, source f, applyTable(entries f, x -> cleanCoefficient(epsilon, x)), Degree => degree f)

pivots = method()
pivots Matrix := f -> for entry in pairs engineLastRows f list if entry#1 =!= null then reverse entry else continue

-- Hermite's form of the columns of g, and what the same steps make of the columns of `change`: first those that
-- belong to it, then those that go with zero.
columnsInHermiteForm := (g, change) -> (
    if change === null then return (generators gb g, , );
    n := numColumns g;
    found := generators gb(id_(ZZ^n) || g);
    (steps, form) := (found^(toList(0 ..< n)), found^(toList(n ..< numRows found)));
    nullity := n - numColumns compress form;
    (compress form, change * steps_(toList(nullity ..< n)), change * steps_(toList(0 ..< nullity))))

diagonalOf := g -> apply(numColumns g, i -> g_(i, i))
mixColumns := (A, i, j, mixture) -> (
    mixed := matrix(A_{i, j}) * matrix mixture;
    for row to numRows A - 1 do (A_(row, i) = mixed_(row, 0); A_(row, j) = mixed_(row, 1)))

-- By columns and by rows in turn, as Macaulay2 does, so that the free part of a cokernel gets the same basis.
smithOverIntegers := (f, wanted) -> (
    changes := new MutableList from {if wanted#1 then id_(source f), if wanted#0 then id_(target f)};
    nullParts := new MutableList from apply(toList changes, M -> if M =!= null then M_{});
    (g, turn) := (f, 0);
    while turn < 2 or g != diagonalMatrix(ZZ, diagonalOf g) do (
        side := turn % 2;
        (form, kept, dropped) := columnsInHermiteForm(g, changes#side);
        if kept =!= null then (changes#side, nullParts#side) = (kept, dropped | nullParts#side);
        (g, turn) = (transpose form, turn + 1));
    (Q, P) := apply((0, 1), side -> if changes#side =!= null then mutableMatrix(changes#side | nullParts#side));
    d := new MutableList from diagonalOf g;
    for i to #d - 1 do for j from i + 1 to #d - 1 when d#i != 1 do if d#j % d#i != 0 then (
        (common, u, v) := toSequence gcdCoefficients(d#i, d#j);
        (a, b) := (d#i // common, d#j // common);
        if P =!= null then mixColumns(P, i, j, {{u, -b}, {v, a}});
        if Q =!= null then mixColumns(Q, i, j, {{1, -v * b}, {1, u * a}});
        (d#i, d#j) = (common, a * d#j));
    D := map(ZZ^(numRows f), ZZ^(numColumns f), apply(#d, i -> (i, i) => d#i));
    (D, if P =!= null then transpose matrix P, if Q =!= null then matrix Q, #d))

smithByDivision := f -> (
    (R, m, n) := (ring f, numRows f, numColumns f);
    (D, P, Q) := (mutableMatrix f, mutableIdentity(R, m), mutableIdentity(R, n));
    size := x -> if isField R then 0 else degree(R_0, x);
    addRow := (i, c, j) -> scan({D, P}, A -> rowAdd(A, i, c, j));
    quotientOf := (x, y) -> if isField R then x / y else x // y;
    k := 0;
    while (
        nonzero := flatten for i from k to m - 1 list for j from k to n - 1 list
            if D_(i, j) != 0 then (size D_(i, j), i, j) else continue;
        #nonzero > 0)
    do (
        (least, row, column) := min nonzero;
        scan({D, P}, A -> rowSwap(A, k, row));
        scan({D, Q}, A -> columnSwap(A, k, column));
        pivot := D_(k, k);
        for i from k + 1 to m - 1 do addRow(i, -quotientOf(D_(i, k), pivot), k);
        for j from k + 1 to n - 1 do (c := -quotientOf(D_(k, j), pivot); scan({D, Q}, A -> columnAdd(A, j, c, k)));
        if any(k + 1 ..< m, i -> D_(i, k) != 0) or any(k + 1 ..< n, j -> D_(k, j) != 0) then continue;
        stray := if not isField R then position(toList(k + 1 ..< m), i -> any(k + 1 ..< n, j -> D_(i, j) % pivot != 0));
        if stray =!= null then (addRow(k, 1, k + 1 + stray); continue);
        scan({D, P}, A -> rowMult(A, k, 1 / leadCoefficient pivot));
        k += 1);
    (matrix D, matrix P, matrix Q, k))

smithNormalForm = method(Options => {ChangeMatrix => {true, true}, KeepZeroes => true})
smithNormalForm Matrix := o -> f -> (
    if ring f === ZZ and not any(o.ChangeMatrix, identity) then (
        diagonal := apply(pairs engineElementaryDivisors f, (i, d) -> (i, i) => d);
        (m, n) := if o.KeepZeroes then (numRows f, numColumns f) else (#diagonal, #diagonal);
        return map(ZZ^m, ZZ^n, diagonal));
    if not isEuclidean ring f then
        error "expected a matrix over ZZ, a field, or a polynomial ring in one variable over a field";
    (D, P, Q, k) := if ring f === ZZ then smithOverIntegers(cover f, o.ChangeMatrix) else smithByDivision f;
    (rows, columns) := apply((numRows D, numColumns D), n -> toList(0 ..< if o.KeepZeroes then n else k));
    unsequence toSequence join({submatrix(D, rows, columns)},
        if o.ChangeMatrix#0 then {P^rows} else {}, if o.ChangeMatrix#1 then {Q_columns} else {}))

-- A module over a principal ideal domain, as a sum of cyclic ones.
factor Module := o -> M -> (
    R := ring M;
    D := smithNormalForm(presentation M, ChangeMatrix => {false, false}, KeepZeroes => false);
    orders := select(apply(numRows D, i -> D_(i, i)), n -> not isUnit n);
    power := (summand, n) -> if n == 1 then summand else Power{summand, n};
    free := if numgens M > numRows D then {power(expression R, numgens M - numRows D)} else {};
    new Sum from free | apply(unique orders, n -> power(Divide{expression R, factor n}, number(orders, m -> m == n))))
