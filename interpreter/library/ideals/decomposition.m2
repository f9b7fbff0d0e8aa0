-- Minimal primes, radicals and primary decomposition.
--
-- An ideal is made zero-dimensional over the rational functions in a maximal independent set of variables (Gianni,
-- Trager and Zacharias), and split along the factors of minimal polynomials. The choices of elements and of points
-- affect only the time that this takes.

export {
    "EisenbudHunekeVasconcelos", "GTZ", "Hybrid", "ShimoyamaYokoyama",
    "associatedPrimes", "decompose", "isPrimary", "kernelOfLocalization", "localize", "minimalPrimes",
        "primaryComponent",
    "primaryDecomposition", "radical", "removeLowestDimension", "topComponents"}

-- Names of strategies. One algorithm serves them all.
Hybrid = new SelfInitializingType of BasicList

basisOf := I -> first entries generators gb I
saturateByAll := (I, divisors) -> fold(saturateByElement, I, divisors)

-- With the variables at `bound` as the only ones: the factors of the lead coefficients of a Gröbner basis, and the
-- dimension of the quotient ring as a vector space over the rational functions in the others.
overFunctionField := (I, bound) -> I.cache#(symbol localize, bound) ??= (
    (S, there, back) := reordered(ring I, bound, {#bound, numgens ring I - #bound});
    variables := take(generators S, #bound);
    leads := apply(basisOf there I, f -> (
        m := S_(take(first exponents leadMonomial f, #bound));
        (m, contract(m, leadTerm(1, f)))));
    divisors := unique flatten apply(unique apply(leads, last), c -> irreducibleFactors back c);
    (sort divisors, numColumns basis(comodule ideal apply(leads, first), Variables => variables)))

dependentVariables := I -> (
    free := indices first independentSets(I, Limit => 1);
    select(numgens ring I, i -> not isMember(i, free)))

-- The irreducible factors of the minimal polynomial of an element, evaluated at it, each with its degree.
minimalPolynomialFactors := (I, bound, element) -> (
    R := ring I;
    others := select(numgens R, i -> not isMember(i, bound));
    S := workingRing(coefficientRing R, numgens R + 1, {MonomialOrder => Eliminate(#bound)});
    there := map(S, R, apply(numgens R, i -> S_(position(bound | others, j -> j == i))));
    t := last generators S;
    back := map(R, S, append((generators R)_(bound | others), element));
    relation := gcd first entries selectInSubring(1, generators gb(there I + (t - there element)));
    for g in irreducibleFactors relation list if degree(t, g) > 0 then (back g, degree(t, g)) else continue)

-- Elements to try as generators of the residue field: the variables, linear forms, and then products too, which
-- small fields may need. The coefficients come from a generator of our own, to leave the user's random numbers alone.
trialElement := (R, bound, attempt) -> (
    if attempt < #bound then return R_(bound#(-1 - attempt));
    state := attempt;
    next := bound -> (state = (state * 6364136223846793005 + 1442695040888963407) % 2^64; (state >> 33) % bound);
    scalars := prepend(1_R, drop(allGenerators R, numgens R));
    pick := items -> items#(next(#items));
    coefficient := () -> (next(2 * attempt + 3) - attempt - 1) * pick scalars;
    sum(bound, i -> coefficient() * R_i) +
        sum(max(0, attempt - #bound - 3), k -> coefficient() * product(1 + next 3, j -> pick generators R)))

-- Whether setting the independent variables to some numbers leaves a field of the full degree, which proves that
-- there is one before.
hasPrimeFiber := (I, bound, length) -> (
    R := ring I;
    if #bound == numgens R then return false;
    S := workingRing(coefficientRing R, #bound, {});
    everything := toList(0 ..< #bound);
    any(2, attempt -> (
        fiber := map(S, R, apply(numgens R, i ->
            if isMember(i, bound) then S_(position(bound, j -> j == i)) else (i + 2)^(attempt + 2) % 101 + 1));
        all(first overFunctionField(I, bound), h -> fiber h != 0) and (
            factors := minimalPolynomialFactors(fiber I, everything, trialElement(S, everything, #bound + attempt + 1));
            #factors == 1 and factors#0#1 == length))))

-- The primes of an ideal that is contracted from a zero-dimensional one, of the given length, over the function field.
contractedPrimes = (I, bound, length) -> (
    if length == 1 or hasPrimeFiber(I, bound, length) then return {I};
    for attempt to #bound + 200 do (
        factors := minimalPolynomialFactors(I, bound, trialElement(ring I, bound, attempt));
        if #factors == 1 and factors#0#1 == length then return {I};
        if #factors > 1 or factors#0#0 % I != 0 then return flatten for entry in factors list (
            (divisors, smaller) := overFunctionField(I + entry#0, bound);
            contractedPrimes(saturateByAll(I + entry#0, divisors), bound, smaller)));
    error "found no generator of a residue field: inseparable extensions are not implemented")

-- Some of the minimal primes of a proper ideal: those for which one largest set of variables is independent.
somePrimes := I -> (
    polynomials := basisOf I;
    if all(polynomials, f -> sum first exponents leadMonomial f == 1) then return {I};
    bound := dependentVariables I;
    (divisors, length) := overFunctionField(I, bound);
    contractedPrimes(saturateByAll(I, divisors), bound, length))

-- The part of I that lies off the zeros of some generator of `known`; null if there is none.
partOutside := (I, known) -> for f in sort(known_*, f -> (degree f, size f)) do (
    power := f % I;
    for round to 2 when power != 0 and size power < 200 do power = power^2 % I;
    if power != 0 and (rest := saturateByElement(I, f)) != 1 then return rest)

-- An ideal with the same zeros, whose Gröbner basis has no repeated factors.
withoutRepeatedFactors := I -> (
    while true do (
        polynomials := basisOf I;
        reduced := apply(polynomials, f -> product irreducibleFactors f * 1_(ring I));
        if I == 1 or isSubset(ideal matrix(ring I, {reduced}), I) then return I;
        I = ideal reduced))

-- Saturating by what vanishes on the primes found so far leaves only new ones (Kawazoe and Noro).
primesOverField := given -> (
    I := withoutRepeatedFactors given;
    if I == 1 then return {};
    if I == 0 then return {I};
    if #basisOf I == 1 then return apply(irreducibleFactors first basisOf I, ideal);
    (known, rest) := (null, I);
    flatten while rest =!= null list (
        primes := somePrimes withoutRepeatedFactors rest;
        known = intersect if known === null then primes else prepend(known, primes);
        rest = partOutside(I, known);
        if rest === null then given.cache.radical = known;
        primes))

minimalAmong := ideals -> (
    kept := {};
    for P in sort(ideals, codim) do if not any(kept, Q -> isSubset(Q, P)) then kept = append(kept, P);
    kept)

-- Over ZZ, those of the generic fiber and of the fibers where a lead coefficient vanishes.
primesOverIntegers = I -> (
    R := ring I;
    primes := unique flatten apply(basisOf I, f -> apply(toList factor abs leadCoefficient f, first));
    inFiber := (k, lower) ->
        (S := k monoid R; apply(flatPrimes((map(S, R, generators S)) I, infinity), P -> lower generators gb P));
    contracted := f -> (
        J := ideal substitute(f, vars R);
        saturateByAll(J, apply(unique apply(basisOf J, leadCoefficient), c -> c_R)));
    minimalAmong join(inFiber(QQ, contracted),
        flatten apply(primes, p -> inFiber(ZZ/p, f -> ideal substitute(f, vars R) + p))))

flatPrimes = (I, limit) -> I.cache#(symbol minimalPrimes, limit) ??= (
    R := ring I;
    if not isCommutative R or not (options R).Global or hasInverses R then
        error "decomposition is implemented only in commutative rings with a global order";
    if coefficientRing R === ZZ then return select(apply(primesOverIntegers I, trim), P -> codim P <= limit);
    if hasMonomialGenerators I then
        return select(apply(irreducibleDecomposition monomialRadical I, trim @@ ideal), P -> codim P <= limit);
    sort(apply(select(primesOverField I, P -> codim P <= limit), P -> trim ideal generators gb P), codim))

-- For an ideal of ZZ or of a field: the prime powers whose intersection it is.
primePowers := I -> (
    if I == 0 then {(I, 1)} else if I == 1 then {} else
        apply(toList factor abs generator I, power -> (ideal power#0, power#1)))
likeInput := (I, ideals) -> if instance(I, MonomialIdeal) then apply(ideals, monomialIdeal) else ideals

minimalPrimes = method(Options => {CodimensionLimit => infinity, MinimalGenerators => true, Strategy => null,
    Verbosity => 0})
minimalPrimes Ideal := o -> I -> (
    if not (ring I).?FlatMonoid then apply(primePowers I, first)
    else likeInput(I, viaFlatRing(I, J -> flatPrimes(J, o.CodimensionLimit + codim first flatPresentation ring I))))
decompose = method(Options => true)
decompose Ideal := (options minimalPrimes) >> o -> I -> minimalPrimes(I, o)

isPrime Ideal := true >> o -> I -> (primes := minimalPrimes I; #primes == 1 and isSubset(primes#0, I))

intersectAll := (R, ideals) -> if #ideals == 0 then ideal 1_R else intersect ideals

radical = method(Options => {CompleteIntersection => null, Strategy => null, Unmixed => false})
radical Ideal := o -> I -> I.cache.radical ??= (
    if instance(I, MonomialIdeal) then monomialRadical I
    else if hasMonomialGenerators I then trim ideal monomialRadical I
    else (primes := minimalPrimes I; I.cache.radical ?? intersectAll(ring I, primes)))

-- The P-primary component of an ideal of which P is the only minimal prime.
hull := (I, P) -> (
    if coefficientRing ring I === ZZ then error "primary decomposition over ZZ is not implemented";
    if P == 0 then P else trim saturateByAll(I, first overFunctionField(I, dependentVariables P)))

-- An element of each of the primes that P does not contain, outside P.
separators := (P, primes) -> unique for Q in primes list (
    outside := select(Q_*, f -> f % P != 0);
    if #outside == 0 then continue else first sort(outside, size))

-- The irreducible components, with those of one radical joined.
monomialDecomposition := I -> (
    components := irreducibleDecomposition monomialIdeal generators I;
    primes := unique apply(components, radical);
    apply(primes, P -> (trim ideal P, trim ideal intersect select(components, Q -> radical Q === P))))

-- The part of the decomposition still missing shows in the colon ideal by the part that is known: the minimal primes
-- of that are associated, and the component at each is the hull of I plus high enough powers of its generators.
flatDecomposition := I -> I.cache.primaryDecomposition ??= (
    if hasMonomialGenerators I and I != 0 then return monomialDecomposition I;
    primes := flatPrimes(I, infinity);
    found := apply(primes, P -> (P, if isSubset(P, I) then P else hull(saturateByAll(I, separators(P, primes)), P)));
    known := intersectAll(ring I, apply(found, last));
    while not isSubset(known, I) do for P in flatPrimes(quotient(I, known), infinity) do for n from 1 do (
        Q := hull(I + generatorPowers(P, n), P);
        smaller := intersect(known, Q);
        if not isSubset(quotient(I, smaller), P) then (found = append(found, (P, Q)); known = smaller; break));
    found)

primaryDecomposition = method(Options => {MinimalGenerators => true, Strategy => null})
primaryDecomposition Ideal := o -> I -> (
    if not (ring I).?FlatMonoid then apply(primePowers I, (P, n) -> P^n)
    else likeInput(I, viaFlatRing(I, J -> apply(flatDecomposition J, last))))
primaryDecomposition Ring := o -> R -> primaryDecomposition(cokernel presentation R, o)

associatedPrimes = method(Options => {CodimensionLimit => infinity, MinimalGenerators => true, Strategy => null})
associatedPrimes Ideal := o -> I -> select(
    if not (ring I).?FlatMonoid then minimalPrimes I else
        likeInput(I, viaFlatRing(I, J -> apply(flatDecomposition J, first))),
    P -> o.CodimensionLimit === infinity or codim P <= o.CodimensionLimit)
associatedPrimes Ring := o -> R -> associatedPrimes(ideal presentation R, o)

-- Candidates come from a filtration with cyclic quotients; P is associated if what it kills is not zero at P.
associatedPrimes Module := o -> M -> (
    M = prune M;
    cyclic := j -> quotient(image M_(toList(0 ..< j)), image M_{j});
    candidates := fold((known, P) -> if any(known, Q -> Q == P) then known else append(known, P), {},
        flatten apply(numgens M, j -> associatedPrimes(cyclic j, o)));
    sort(select(candidates, P -> isSubset(annihilator intersect(M, quotient(0 * M, P)), P)), codim))

-- What dies when an element of each associated prime outside P is inverted.
kernelOfLocalization = method()
kernelOfLocalization(Module, Ideal) := (M, P) -> torsionBy(M, separators(P, associatedPrimes M))
torsionBy = (M, divisors) -> intersect(M, saturate(0 * M, product divisors * 1_(ring M)))

-- Each component is deep enough once the part of M that P kills meets it only in what is zero at P.
primaryDecomposition Module := o -> M -> apply(associatedPrimes M, P -> (
    killed := intersect(M, quotient(0 * M, P));
    for n from 1 do (
        deep := generatorPowers(P, n) * M;
        Q := subquotient(ambient M, generators kernelOfLocalization(M / deep, P) | generators deep, relations M);
        if not isSubset(annihilator intersect(Q, killed), P) then break trim Q)))

isPrimary = method(Options => {Strategy => null}, TypicalValue => Boolean)
isPrimary Ideal := o -> I -> #minimalPrimes I == 1 and #associatedPrimes I == 1
isPrimary(Module, Module) := o -> (M, Q) -> #associatedPrimes(M / Q) == 1
isPrimary(Ideal, Ideal) := o -> (I, P) -> isPrimary I and radical I == P

componentsWhere := (I, keep) -> (
    (primes, components) := (associatedPrimes I, primaryDecomposition I);
    intersectAll(ring I, components_(positions(primes, keep))))

localize = method(Options => {Strategy => 1})
localize(Ideal, Ideal) := o -> (I, P) -> componentsWhere(I, Q -> isSubset(Q, P))
primaryComponent = method(Options => {Strategy => 2})
primaryComponent(Ideal, Ideal) := o -> (I, P) -> componentsWhere(I, Q -> Q == P)
topComponents = method()
topComponents Ideal := I -> componentsWhere(I, P -> dim P == dim I)
removeLowestDimension = method()
removeLowestDimension Ideal := I ->
    (lowest := min apply(associatedPrimes I, dim); componentsWhere(I, P -> dim P > lowest))

-- A module without its associated primes of some dimensions.
withoutPrimesWhere := (M, isDropped) -> (
    dropped := select(associatedPrimes M, isDropped);
    M / intersect(M, saturate(0 * M, intersectAll(ring M, dropped))))
topComponents Module := M -> withoutPrimesWhere(M, P -> dim P < dim M)
removeLowestDimension Module := M ->
    (lowest := min apply(associatedPrimes M, dim); withoutPrimesWhere(M, P -> dim P == lowest))
