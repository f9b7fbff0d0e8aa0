-- Minimal generators and presentations.

export {"complement", "coverMap", "mingens", "minimalPresentation", "prune", "trim"}

requireTrimStrategy = o -> requireStrategy(o.Strategy, {null, Complement, Default, Inhomogeneous, Local})

mingens = method(Options => {Strategy => null})
mingens GroebnerBasis := o -> G -> freeMap engineMinimalGenerators G.RawComputation
mingens Module := o -> M -> (requireTrimStrategy o; minimalGeneratorsOf(M, o))
minimalGeneratorsOf = (M, o) -> M.cache.mingens ??= (
    if isFreeModule M then return generators M;
    if (hooked := hookResult((mingens, Module), (o, M))) =!= null then return hooked;
    if not M.?relations then return withoutMultiples mingens gb(M, StopWithMinimalGenerators => true);
    if not M.?generators and isGradedOverField M then return complement M.relations;
    computation := engineStartBasis(spanningColumns M, numgens M, (false, false), null, false);
    engineRunBasis(computation, hashTable {StopWithMinimalGenerators => true});
    freeMap engineMinimalGenerators computation)

-- Over ZZ, a later generator may divide the coefficient of an earlier one of its degree, which is then not needed.
withoutMultiples = f -> (
    if scalarRing ring f =!= ZZ or ring f === ZZ or not isHomogeneous f then return f;
    (degs, kept) := (degrees source f, toList(0 ..< numColumns f));
    for j in reverse kept do (
        if number(kept, i -> degs#i === degs#j) == 1 or isUnit leadScalar sum flatten entries leadTerm f_{j} then continue;
        if f_{j} % gb(f_(delete(j, kept)), DegreeLimit => degs#j) == 0 then kept = delete(j, kept));
    f_kept)

-- Whether Nakayama's lemma applies, so that minimal generators are those that survive setting the variables to zero.
isGradedOverField = M -> isField scalarRing ring M and (heft ring M =!= null or isField ring M) and isHomogeneous M

-- The matrix over the field that is left when the variables are set to zero.
constantPart = f -> (R := ring f; k := scalarRing R; if R === k then f else (map(k, R, toList(#flatVariables R : 0))) f)

complement = method()
complement Matrix := f -> (
    if not isHomogeneous f then error "expected homogeneous matrix";
    if isField scalarRing ring f then return (id_(target f))_(rowsWithoutPivot constantPart f);
    degs := degrees target f;
    pieces := for d in unique degs list (
        rows := positions(degs, e -> e == d);
        (id_(target f))_rows * promote(cover (prune cokernel constantPart f^rows).cache.pruningMap, ring f));
    if #pieces == 0 then id_(target f) else map(target f, , concatCols pieces))

-- The rows that hold no lead term of the column space, where later rows lead.
rowsWithoutPivot = f -> (
    n := numRows f;
    pivotRows := set enginePivotColumns transpose (compress f)^(reverse toList(0 ..< n));
    select(n, i -> not pivotRows#?(n - 1 - i)))

trim = method(Options => {Strategy => null})
trim Module := o -> M -> (
    requireTrimStrategy o;
    M.cache.trim ??= hookResult((trim, Module), (o, M)) ?? trimmedModule M)

-- Without a grading, the search for generators may come upon all of the ambient module's, and then keeps others too.
turnsOutWhole := M -> not M.?relations and not isHomogeneous M and (
    G := generators gb(M, StopWithMinimalGenerators => true);
    numColumns G == numRows G and isSubset(entries transpose G, entries id_(target G)))

-- In one variable, the Gröbner basis of a submodule has only as many elements as its rank.
fewestGenerators = M -> (
    found := mingens M;
    if isEuclidean ring M and numColumns found > 1 and not isHomogeneous M and
        numColumns(G := generators gb M) < numColumns found then G else found)

trimmedModule = M -> (
    if isFreeModule M then return M;
    if turnsOutWhole M then return ambient M;
    vanishing := if M.?relations then fewestGenerators image M.relations;
    spanning := (
        if not M.?relations then fewestGenerators M
        else if isHomogeneous M then mingens M
        else mingens subquotient(ambient M, M.generators ?? null, vanishing));
    if source spanning === ambient M and spanning == 1 or not M.?generators and numColumns spanning == numgens M then
        spanning = null;
    trimmed := subquotient(ambient M, spanning, vanishing);
    trimmed.cache.trim = trimmed)

coverMap = method()
coverMap Module := M -> map(M, cover M, 1)

-- A unit among the scalars, or for a local order an element that such a unit leads.
isEvidentUnit = x -> x != 0 and (instance(x, Number) or isScalar x or hasLocalOrder ring x and isScalar leadTerm x) and
    isUnit x

-- Uses relations with a unit entry to drop generators: gives the rows kept, and the relations among them.
withoutUnits := f -> (
    kept := toList(0 ..< numRows f);
    findUnit := () -> (
        for column in pairs transpose entries f do
            if (i := position(column#1, isEvidentUnit, Reverse => true)) =!= null then return (i, column#0));
    while numRows f > 0 and (place := findUnit()) =!= null do (
        (i, j) := place;
        u := f_(i, j);
        cleared := if instance(u, Number) or isScalar u then f - f_{j} * (f^{i} // u) else u * f - f_{j} * f^{i};
        f = submatrix'(cleared, {i}, {j});
        kept = drop(kept, {i, i}));
    (kept, f))

isEuclidean = R ->
    R === ZZ or isField R or isFlatPolynomialRing R and numgens R == 1 and isAffineRing R and (options R).Global

-- A smaller presentation, and the new generators in terms of the old.
prunedPresentation := M -> (
    f := presentation M;
    F := target f;
    if isGradedOverField M then (
        chosen := complement f;
        (if numColumns chosen == numRows f then mingens image f else mingens image modulo(chosen, f), chosen))
    else if isEuclidean ring M then (
        (D, P) := smithNormalForm(f, ChangeMatrix => {true, false});
        rows := select(numRows D, i -> i >= numColumns D or not isUnit D_(i, i));
        (compress D^rows, (inverse P)_rows))
    else (
        (kept, smaller) := withoutUnits mingens image f;
        (again, smallest) := withoutUnits generators gb smaller;
        if #again < #kept then (kept, smaller) = (kept_again, smallest);
        (mingens image smaller, (id_F)_kept)))

minimalPresentation = method(Options => {Exclude => {}})
prune = method(Options => options minimalPresentation)
minimalPresentation Module := prune Module := o -> M -> M.cache.minimalPresentation ??= (
    if (hooked := hookResult((minimalPresentation, Module), (o, M))) =!= null then return hooked;
    (f, chosen) := if isFreeModule M then (relations M, id_M) else prunedPresentation M;
    -- A module of its own, since it records where it came from.
    N := if f == 0 then engineFreeModule(ring M, degrees target f) else engineSubquotient(target f, null, f);
    N.cache.pruningMap = map(M, N, chosen);
    N)
minimalPresentation Matrix := prune Matrix := o -> f -> (
    (M, N) := (prune target f, prune source f);
    inverse M.cache.pruningMap * f * N.cache.pruningMap)
