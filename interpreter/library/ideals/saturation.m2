-- Saturation.

export {"saturate"}

-- In working rings, a degree is one weight.
inWeights := (R, limits) -> if not limits.?DegreeLimit then limits else
    overlay(limits, {DegreeLimit => {dotProduct(limits.DegreeLimit, heft R ?? apply(limits.DegreeLimit, d -> 1))}})

-- The ideal with 1 - t f added, in a ring whose order eliminates the new variable t, and the map back.
withInverse = (I, f) -> (
    R := ring I;
    S := R.cache#Inverses ??= workingRing(coefficientRing R, numgens R + 1, {MonomialOrder => Eliminate 1});
    there := map(S, R, drop(generators S, 1));
    (there I + (1 - S_0 * there f), map(R, S, prepend(0, generators R))))

byElimination := (I, f, limits) -> (
    (J, back) := withInverse(I, f);
    ideal back subringBasis gb(J, limits))

-- In the reverse lexicographic order, the last variable divides a form as often as it divides its lead term.
byVariable := (I, x, limits) -> (
    R := ring I;
    (S, there, back) := reordered(R, delete(index x, toList(0 ..< numgens R)), GRevLex);
    ideal back first divideByVariable(generators gb(there I, limits), there x))

-- The variables that cannot divide zero if those of `regular` do not: in a binomial, both terms do or neither.
alsoRegular := (binomials, regular) -> (
    while (
        before := #regular;
        for sides in binomials do if any(sides, side -> isSubset(side, regular)) then regular += sides#0 + sides#1;
        #regular > before)
    do null;
    regular)

-- A variable that is in no lead term does not divide zero either.
byVariables := (I, places) -> (
    R := ring I;
    binomials := if #places == 1 then {} else
        for f in I_* list if size f == 2 then apply(terms f, m -> set indices m) else continue;
    outsideOf := leads -> set(0 ..< numgens R) - set indices leads;
    (done, pending) := (set {}, set places);
    if (generators I).cache.?groebnerBases then done = alsoRegular(binomials, outsideOf leadMonomials gb I);
    while #(pending -= done) > 0 do (
        x := if #binomials == 0 then max keys pending else
            last max apply(keys pending, i -> (#(pending * alsoRegular(binomials, done + set {i})), i));
        (S, there, back) := reordered(R, delete(x, toList(0 ..< numgens R)), GRevLex);
        (divided, power) := divideByVariable(generators gb there I, last generators S);
        if power > 0 then I = ideal back divided;
        done = alsoRegular(binomials, done + set {x} + outsideOf back leadTerm divided));
    I)

-- The same, after naming a form by a new last variable (Bayer).
byForm := (I, f, limits) -> (
    R := ring I;
    weights := apply(append(degrees R, degree f), d -> dotProduct(d, heft R));
    S := R.cache#(symbol saturate, weights) ??= workingRing(coefficientRing R, numgens R + 1, {Degrees => weights});
    (there, z) := (map(S, R, drop(generators S, -1)), last generators S);
    found := first divideByVariable(generators gb(there I + (there f - z), limits), z);
    ideal (map(R, S, append(generators R, f))) found)

stableQuotient := (x, J, limits) -> (
    while not isSubset(larger := quotient(x, J, limits), x) do x = larger;
    x)

-- A variable for a form of higher degree makes the Gröbner basis much larger than a few quotients are.
byBestWay := (I, f, limits) -> (
    R := ring I;
    if f == 0 then ideal 1_R
    else if isUnit f then I
    else if not (isField coefficientRing R and heft R =!= null and isHomogeneous f and isHomogeneous I)
    then byElimination(I, f, limits)
    else if size f == 1 and #limits == 0 then byVariables(I, indices f)
    else if size f == 1 then fold((J, x) -> byVariable(J, x, limits), I, support f)
    else if all(exponents f, e -> sum e == 1) or #limits > 0 then byForm(I, f, limits)
    else stableQuotient(I, ideal f, limits))

-- For an ideal of a flat polynomial ring.
saturateByElement = (I, f) -> byBestWay(I, f, unlimited)

-- By each of some polynomials, most of which are expected not to divide zero.
saturateByAll = (I, divisors) -> (
    R := ring I;
    if #divisors == 0 or not isField coefficientRing R then return fold(saturateByElement, I, divisors);
    if heft R === null or not isHomogeneous I or not all(divisors, isHomogeneous) then (
        (S, there, back) := R.cache#homogenize ??= (
            T := workingRing(coefficientRing R, numgens R + 1, {});
            (T, map(T, R, drop(generators T, -1)), map(R, T, append(generators R, 1))));
        homogenized := f -> homogenize(there f, last generators S);
        J := saturateByAll(ideal homogenized generators gb I, apply(divisors, homogenized));
        return back J);
    I = saturateByElement(I, product select(divisors, f -> size f == 1) * 1_R);
    for f in divisors do if size f > 1 then while not isRegularModulo(I, f) do I = quotient(I, f);
    I)

-- The algorithm that intersects the saturations by the generators of J.
byGenerators := byElement -> (o, I, J) -> (
    R := ring I;
    if not R.?FlatMonoid or not isCommutative R or not (options R.FlatMonoid).Global then return;
    (up, limits) := ((flatPresentation R)#1, inWeights(R, limitsIn(R, o)));
    viaFlatRing(I, K -> (
        found := null;
        for f in (if ring K === R then J else up J)_* do (
            next := includingStart(K, byElement(K, f, limits), limits);
            found = if found === null or isSubset(next, found) then next else if isSubset(found, next) then found else
                intersect(found, next);
            if isSubset(found, K) then break);
        found ?? ideal 1_(ring K))))

byQuotients := (o, x, J) -> stableQuotient(x, J, limitsIn(ring x, o))

byMonomials := onMonomials((I, J) -> (
    highest := max prepend(1, flatten flatten apply(I_*, exponents));
    monomialQuotient(I, generatorPowers(ideal monomialRadical J, highest))))

onElement := algorithm -> (o, x, f) -> algorithm(o, x, principalFor(x, f))

saturate = method(Options => options quotient)
scan({Ideal, Module}, T -> (
    saturate(T, Ideal) := T => o -> (x, J) -> (
        requireSameRing(x, J);
        trimmedIf(o, byStrategy((saturate, T, Ideal), o, (x, J))));
    saturate(T, RingElement) := saturate(T, Number) := T => o -> (x, f) ->
        trimmedIf(o, byStrategy((saturate, T, RingElement), o, (x, promote(f, ring x))));
    saturate(T, List) := T => o -> (x, divisors) -> fold((y, J) -> saturate(y, J, o), x, divisors);
    saturate T := T => o -> x -> saturate(x, ideal vars ring x, o)))
saturate(MonomialIdeal, RingElement) := lookup(saturate, Ideal, RingElement)
scan({Ideal, RingElement, Number, List}, T -> saturate(Vector, T) := o -> (v, J) -> saturate(image matrix v, J, o))
saturate Vector := o -> v -> saturate(image matrix v, o)

addStrategies((saturate, Ideal, Ideal), {Iterate}, byQuotients)
addStrategies((saturate, Ideal, Ideal), {Eliminate}, byGenerators byElimination)
addStrategies((saturate, Ideal, Ideal), {GRevLex}, byGenerators byBestWay)
addStrategies((saturate, Ideal, Ideal), {Monomial}, byMonomials)
addStrategies((saturate, Ideal, RingElement), {Iterate}, onElement byQuotients)
addStrategies((saturate, Ideal, RingElement), {Eliminate}, onElement byGenerators byElimination)
addStrategies((saturate, Ideal, RingElement), {GRevLex, Bayer, Linear}, onElement byGenerators byBestWay)
addStrategies((saturate, Ideal, RingElement), {Monomial}, onElement byMonomials)
addStrategies((saturate, Module, Ideal), {Decompose, Iterate}, byQuotients)
addStrategies((saturate, Module, RingElement), {Iterate}, onElement byQuotients)
