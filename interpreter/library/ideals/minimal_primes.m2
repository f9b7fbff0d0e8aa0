-- Minimal primes and radicals.

export {"decompose", "irreducibleCharacteristicSeries", "minimalPrimes", "radical"}

-- Over ZZ, those of the generic fiber and of the fibers where a lead coefficient vanishes.
primesOverIntegers = I -> (
    R := ring I;
    primes := unique flatten apply(basisElements I, f -> apply(toList factor abs leadCoefficient f, first));
    inFiber := (k, lower) ->
        (S := k monoid R; apply(flatPrimes((map(S, R, generators S)) I), P -> lower generators gb P));
    fromGenericFiber := f -> (
        J := ideal substitute(f, vars R);
        saturateByAll(J, apply(unique apply(basisElements J, leadCoefficient), c -> c_R)));
    minimalAmong join(inFiber(QQ, fromGenericFiber),
        flatten apply(primes, p -> inFiber(ZZ/p, f -> ideal substitute(f, vars R) + p))))

-- Macaulay2's order: by codimension, and then by the lists of generators.
sortPrimes = primes -> sortedBy(primes, P -> (codim P, P_*))

requireDecomposable = R -> if not isCommutative R or not (options R).Global or hasInverses R then
    error "decomposition is implemented only in commutative rings with a global order"

-- Small positive weights of the variables for which the generators are forms, if there are any.
hiddenWeights := I -> (
    R := ring I;
    if any(I_*, f -> size f > 1 and isScalar last terms f) then return;
    exponentsOf := apply(I_*, exponents);
    differences := count -> flatten apply(exponentsOf, those -> apply(take(those, count), e -> e - last those));
    gradings := syz matrix differences(4 * numgens R);
    n := numColumns gradings;
    if n == 0 or binomial(numgens R - n // 2, n // 2) > 10000 then return;
    -- The vertices of the polyhedron where all weights are at least 1, of which the bound above limits the number.
    rays := dualRays(append(apply(entries gradings, d -> append(d, -1)), unitVector(n + 1, n)), n + 1);
    vertices := for ray in rays list if last ray == 0 then continue else
        primitiveVector apply(entries gradings, d -> dotProduct(d, drop(ray, -1)));
    if #vertices == 0 then return;
    weights := first sortedBy(vertices, sum);
    if max weights <= 1000 and all(exponentsOf, those -> same apply(those, e -> dotProduct(e, weights))) then weights)

-- I in a ring with the cheapest monomial order and, if possible, a grading, and the function that brings ideals back.
inCheapestOrder = I -> I.cache#GRevLex ??= (
    R := ring I;
    blocks := select(toList (options R).MonomialOrder, block -> block#0 =!= MonomialSize and block#0 =!= Position);
    if not isHomogeneous I and (weights := hiddenWeights I) =!= null then (
        T := R.cache#(symbol Weights, weights) ??= workingRing(coefficientRing R, numgens R, {Degrees => weights});
        ((map(T, R, generators T)) I, K -> (map(R, T, generators R)) K))
    else if #blocks == 1 and blocks#0#0 === GRevLex then (I, identity) else (
        (S, there, back) := reordered(R, {}, GRevLex);
        (there I, K -> back K)))

flatPrimes = I -> I.cache#(symbol minimalPrimes) ??= (
    requireDecomposable ring I;
    if hasMonomialGenerators I then return apply(irreducibleDecomposition monomialRadical I, trim @@ ideal);
    (J, back) := inCheapestOrder I;
    sortPrimes apply(
        if J =!= I then flatPrimes J
        else if coefficientRing ring I === ZZ then primesOverIntegers I else primesOverField I,
        reducedForm @@ back))

-- For an ideal of ZZ or of a field: the prime powers whose intersection it is.
primePowers = I -> (
    if I == 0 then {(I, 1)} else if I == 1 then {} else
        apply(toList factor abs generator I, power -> (ideal power#0, power#1)))

-- The ideals that `operation` finds for the preimage of I in a flat ring, brought back, and of the class of I.
flatIdeals = (I, operation) ->
    (found := viaFlatRing(I, operation); if instance(I, MonomialIdeal) then apply(found, monomialIdeal) else found)

withinCodimension = (o, primes) -> if o.CodimensionLimit === infinity then primes else
    select(primes, P -> codimension P <= o.CodimensionLimit)
codimension = I -> if isQuotientRing ring I then dim ring I - dim I else codim I

minimalPrimes = method(TypicalValue => List, Options => {
    "CheckPrimeOnly" => false, CodimensionLimit => infinity, MinimalGenerators => true, "SquarefreeFactorSize" => 1,
    Strategy => null, Verbosity => 0})
minimalPrimes Ideal := o -> I -> withinCodimension(o, byStrategy((minimalPrimes, Ideal), o, 1 : I))
addStrategies((minimalPrimes, Ideal), {"Legacy", "NoBirational", "Birational", Hybrid},
    (o, I) -> if (ring I).?FlatMonoid then flatIdeals(I, flatPrimes))
addStrategies((minimalPrimes, Ideal), {Monomial}, (o, I) -> if hasMonomialGenerators I then flatIdeals(I, flatPrimes))
addStrategies((minimalPrimes, Ideal), {ZZ},
    (o, I) -> if ring I === ZZ or isField ring I then apply(primePowers I, first))

decompose = method(Options => true)
decompose Ideal := (options minimalPrimes) >> o -> I -> minimalPrimes(I, o)

isPrime Ideal := {"SquarefreeFactorSize" => 1, Strategy => null, Verbosity => 0} >> o -> I -> (
    primes := minimalPrimes(I, o);
    #primes == 1 and isSubset(primes#0, I))

-- Of a lexicographic basis of a prime, the first element for each leading variable makes a characteristic set.
irreducibleCharacteristicSeries = method()
irreducibleCharacteristicSeries Ideal := I -> (
    R := ring I;
    if not isFlatPolynomialRing R or not isAffineRing R then error "expected a polynomial ring over a field";
    (L, toLex, fromLex) := reordered(R, {}, Lex);
    S := (coefficientRing R) makeMonoid overlay(monoidDefaults,
        {Variables => R.generatorSymbols, Degrees => degrees R});
    triangular := P -> (
        byVariable := partition(f -> first indices f, sort select(basisElements toLex P, f -> f != 0));
        matrix(L, {apply(rsort keys byVariable, i -> byVariable#i#0)}));
    (apply(minimalPrimes I, P -> map(S^1, , (map(S, L, generators S)) triangular P)), map(R, S, generators R)))

intersectionOfPrimes = (I, primes) ->
    if I.cache#?(radical, Function) then (I.cache#(radical, Function))() else intersectAll(ring I, primes)

-- Whether I has finitely many zeros, not just the origin, over a perfect field and in the cheapest order.
hasPerfectPoints := I -> (
    R := ring I;
    R.?FlatMonoid and isFlatPolynomialRing R and isAffineRing R and (requireDecomposable R; not isHomogeneous I) and
        (char R == 0 or sizeOfField coefficientRing R =!= null) and first inCheapestOrder I === I and dim I == 0)

-- Unmixed and CompleteIntersection are hints, which this algorithm does not need.
radical = method(TypicalValue => Ideal, Options => {CompleteIntersection => null, Strategy => null, Unmixed => false})
radical Ideal := o -> I -> byStrategy((radical, Ideal), o, 1 : I)
addStrategies((radical, Ideal), {Unmixed, Decompose, CompleteIntersection},
    (o, I) -> I.cache.radical ??= if hasPerfectPoints I then reducedForm radicalOfPoints I else (
        primes := minimalPrimes I;
        if #primes == 1 then primes#0 else reducedForm intersectionOfPrimes(I, primes)))
addStrategies((radical, Ideal), {Monomial},
    (o, I) -> if instance(I, MonomialIdeal) then monomialRadical I else if hasMonomialGenerators I then
        ideal monomialRadical I)
