-- The minimal primes of an ideal of a polynomial ring over a field, in a graded reverse lexicographic order.

basisElements = I -> first entries generators gb I
totalDegreeOf := f -> if f == 0 then 0 else sum first exponents leadMonomial f

-- Below this degree, linear algebra splits a zero-dimensional ideal faster than factoring its basis does.
fewPoints := 300

-- Whether an ideal without embedded or smaller components is the intersection of its primes.
hasFullDegree = (I, primes) -> heft ring I =!= null and degree I == sum(primes, degree)

-- The minimal primes for which one largest set of variables is independent, and a function that intersects them.
somePrimes := I -> (
    if all(first entries leadMonomials gb I, m -> index m =!= null) then return ({I}, () -> I);
    bound := dependentVariables I;
    (J, length) := contracted(I, bound);
    primes := contractedPrimes(J, bound, length);
    (primes, () -> if #primes > 1 and hasFullDegree(J, primes) then J else intersectAll(ring I, primes)))

-- The part of I that lies off the zeros of some generator of `known`; null if there is none.
partOutside := (I, known) -> (
    remainders := select(first entries(generators known % I), f -> f != 0);
    outside := if #remainders == 0 then {} else known_*;
    for f in sortedBy(outside, f -> (degree f, size f)) do (
        power := f % I;
        for round to 2 when power != 0 and size power < 200 do power = power^2 % I;
        if power != 0 and (rest := saturateByElement(I, f)) != 1 then return rest))

-- An ideal with the same zeros outside those of the `units`, and the factors of the elements of its Gröbner basis,
-- among which are no units and no repetitions. Null if there are no such zeros.
withPlainFactors := (I, units) -> while I != 1 do (
    (R, G) := (ring I, generators gb I);
    if any(first entries(matrix(R, {keys units}) % gb I), f -> f == 0) then return;
    if dim I == 0 and heft R =!= null and (if isHomogeneous I then I = ideal vars R; degree I < fewPoints) then
        return (I, {});
    factors := apply(engineFactorsOfEntries G, those -> select(those, f -> not units#?f));
    reduced := apply(factors, those -> if #those == 1 then those#0 else product those * 1_R);
    if all(reduced, first entries G, (f, g) -> leadMonomial f == leadMonomial g) then return (I, factors);
    I = ideal matrix(R, {reduced}))

-- Saturating by what vanishes on the primes found so far leaves only new ones (Kawazoe and Noro). Gives what
-- somePrimes does.
primesInTurn := I -> (
    (primes, intersection) := somePrimes I;
    if dim I == 0 then return (primes, intersection);
    known := intersection();
    while known =!= I and (rest := partOutside(I, known)) =!= null do (
        (more, theirs) := primesInTurn first withPlainFactors(rest, set {});
        (primes, known) = (primes | more, intersect(known, theirs())));
    (primes, () -> known))

-- Whether I contains one of the ideals.
containsAny := (I, ideals) -> #ideals > 0 and (
    remainders := first entries(concatCols apply(ideals, generators) % gb I);
    start := 0;
    any(ideals, J -> (start += numgens J; all(start - numgens J ..< start, i -> remainders#i == 0))))

-- Of distinct primes.
minimalAmong = primes -> (
    byCodimension := partition(codim, primes);
    fold((kept, c) -> kept | select(byCodimension#c, P -> not containsAny(P, kept)), {}, sort keys byCodimension))

-- Other splits tend to give many parts that lie inside others, or that have large bases.
worthSplitting := (factors, generatorDegree) -> (
    isBinomial := all(flatten factors, f -> size f <= 2);
    select(factors, those -> #those > 1 and (#factors == 1 or number(those, f -> size f > 1) != 1 and
        (isBinomial or sum(those, totalDegreeOf) <= generatorDegree))))

-- The zeros are split along reducible elements of Gröbner bases, into parts that do not overlap: in each, the factors
-- that define the earlier parts are units.
primesOverField = given -> (
    (found, pending) := ({}, {(given, set {})});
    generatorDegree := max apply(given_*, totalDegreeOf);
    while #pending > 0 do (
        (I, units) := last pending;
        pending = drop(pending, -1);
        if (plain := withPlainFactors(I, units)) === null or containsAny(first plain, found) then continue;
        (J, factors) := plain;
        reducible := worthSplitting(factors, generatorDegree);
        if #reducible > 0 then (
            chosen := rsort first sortedBy(reducible, those -> (#those, sum(those, size)));
            pending |= apply(#chosen, i -> (ideal generators gb J + chosen#i, units + set take(chosen, i))))
        else if (K := saturateByAll(J, keys units)) =!= J and not isSubset(K, J) then pending |= {(K, units)}
        else if #factors == 1 or J == 0 then found |= {J}
        else (
            (primes, intersection) := primesInTurn J;
            if I === given then (given.cache#(radical, Function) = intersection; return primes);
            found |= primes));
    minimalAmong found)
