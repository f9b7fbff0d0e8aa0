-- Associated primes and primary decomposition, of ideals and of modules.

export {
    "EisenbudHunekeVasconcelos", "GTZ", "Increment", "ShimoyamaYokoyama", "associatedPrimes", "isPrimary",
    "kernelOfLocalization", "localize", "primaryComponent", "primaryDecomposition"}

-- The P-primary component of an ideal of which P is the only minimal prime.
hull := (I, P) -> if P == 0 then P else trim first contracted(I, dependentVariables P)

-- An element of each of the primes that P does not contain, outside P.
separators = (P, primes) -> unique for Q in primes list (
    outside := select(Q_*, f -> f % P != 0);
    if #outside == 0 then continue else first sortedBy(outside, size))

-- The exponents of the irreducible components, in pairs of some variables and the components with that radical.
bySupport := I -> I.cache#(symbol support) ??= (
    groups := partition(e -> positions(e, n -> n > 0), irreducibleExponents monomialIdeal generators I);
    sortedBy(pairs groups, (places, group) -> (#places, places)))
monomialPrimes := I -> apply(bySupport I, (places, group) -> trim ideal (vars ring I)_places)
monomialComponents := I -> apply(bySupport I, (places, group) ->
    trim ideal fold(monomialIntersection, apply(group, e -> ofPowers(ring I, e))))

-- The part of the decomposition still missing shows in the colon ideal by the part that is known: the minimal primes
-- of that are associated, and the component at each is the hull of I plus high enough powers of its generators.
embeddedComponents := (I, known, missing) -> flatten while missing != 1 list
    for P in flatPrimes missing list for n from 1 do (
        Q := hull(I + generatorPowers(P, n), P);
        smaller := intersect(known, Q);
        if not isSubset(colon := quotient(I, smaller), P) then ((known, missing) = (smaller, colon); break (P, Q)))

-- By Nakayama's lemma, an ideal that its squares generate along with I is the component of I at an isolated point.
componentAtPoint := (I, P) -> (
    while not isSubset(P, next := I + generatorPowers(P, 2)) do P = reducedForm next;
    P)

-- The same holds over the function field of a linear prime, where the lengths tell.
linearComponent := (I, P) -> (
    bound := dependentVariables P;
    length := if hasStandardGrading ring I then degree else J -> last overFunctionField(J, bound);
    (n, J) := (1, P);
    while length(next := I + generatorPowers(P, n = 2 * n)) > length J do J = next;
    reducedForm first contracted(J, bound))

isolatedComponent := (I, P, primes) -> (
    if #primes > 2 and isField coefficientRing ring I and all(P_*, f -> all(exponents f, e -> sum e <= 1))
    then linearComponent(I, P) else hull(saturateByAll(I, separators(P, primes)), P))

-- At an isolated prime that does not contain I : radical I, the two are the same.
decompositionInPlace := (I, primes) -> (
    R := ring I;
    if coefficientRing R === ZZ and not any(primes, P -> isSubset(P, I)) and #primes > 0 then
        error "primary decomposition over ZZ is not implemented";
    if dim I == 0 and isField coefficientRing R then return apply(primes,
        if hasFullDegree(I, primes) then P -> (P, P)
        else P -> (P, if #primes == 1 then trim I else componentAtPoint(I, P)));
    reduced := intersectionOfPrimes(I, primes);
    if isSubset(reduced, I) then return apply(primes, P -> (P, P));
    missing := quotient(I, reduced);
    components := apply(primes, P -> if isSubset(missing, P) then isolatedComponent(I, P, primes) else P);
    if components =!= primes then missing = quotient(I, reduced = intersectAll(R, components));
    apply(primes, components, identity) | embeddedComponents(I, reduced, missing))

-- Pairs of a prime and its component.
flatDecomposition = I -> I.cache.primaryDecomposition ??= (
    if hasMonomialGenerators I and I != 0 then return apply(monomialPrimes I, monomialComponents I, identity);
    primes := flatPrimes I;
    (J, back) := inCheapestOrder I;
    found := if J =!= I then apply(flatDecomposition J, pair -> apply(pair, reducedForm @@ back))
        else decompositionInPlace(I, primes);
    ordered := part -> sortedBy(part, (P, Q) -> (codim P, P_*));
    ordered take(found, #primes) | ordered drop(found, #primes))

-- `part` takes the prime or the component.
fromDecomposition := part -> (o, I) -> (
    if (ring I).?FlatMonoid then flatIdeals(I, J -> apply(flatDecomposition J, part))
    else apply(primePowers I, (P, n) -> part(P, P^n)))

primaryDecomposition = method(TypicalValue => List, Options => {MinimalGenerators => true, Strategy => null})
primaryDecomposition Ideal := o -> I -> byStrategy((primaryDecomposition, Ideal), o, 1 : I)
primaryDecomposition Module := o -> M -> byStrategy((primaryDecomposition, Module), o, 1 : M)
primaryDecomposition Ring := o -> R -> primaryDecomposition(cokernel presentation R, o)
addStrategies((primaryDecomposition, Ideal), {"Comodule", EisenbudHunekeVasconcelos, ShimoyamaYokoyama, Hybrid},
    fromDecomposition last)
addStrategies((primaryDecomposition, Ideal), {Monomial},
    (o, I) -> if hasMonomialGenerators I then (fromDecomposition last)(o, I))

associatedPrimes = method(TypicalValue => List,
    Options => {CodimensionLimit => infinity, MinimalGenerators => true, Strategy => null})
associatedPrimes Ideal := o -> I -> withinCodimension(o, byStrategy((associatedPrimes, Ideal), o, 1 : I))
associatedPrimes Module := o -> M -> byStrategy((associatedPrimes, Module), o, 1 : M)
associatedPrimes Ring := o -> R -> associatedPrimes(ideal presentation R, o)
addStrategies((associatedPrimes, Ideal), {1, 2}, fromDecomposition first)
addStrategies((associatedPrimes, Ideal), {Monomial},
    (o, I) -> if hasMonomialGenerators I then flatIdeals(I, if I == 0 then J -> {J} else monomialPrimes))

-- Over ZZ or a field, the torsion shows in the largest minors of a presentation that do not vanish.
primesOverPrincipalRing := M -> join(
    if rank M > 0 then {ideal 0_(ring M)} else {}, minimalPrimes fittingIdeal(rank M, M))

-- Those of codimension i are the minimal primes of that codimension of Ext^i (Eisenbud, Huneke and Vasconcelos).
addStrategies((associatedPrimes, Module), {Default}, (o, M) -> (
    R := ring M;
    if not R.?FlatMonoid then return primesOverPrincipalRing M;
    (J, up, down) := flatPresentation R;
    found := flatten for i from 0 to min(numgens ring J, o.CodimensionLimit + codim J) list
        if (A := associatedLocus(M, i)) === null then {} else select(flatPrimes A, P -> codim P == i);
    withinCodimension(o, if ring J === R then found else apply(found, P -> trim down P))))

-- What dies when an element of each associated prime outside P is inverted.
kernelOfLocalization = method(TypicalValue => Module)
kernelOfLocalization(Module, Ideal) := (M, P) -> (
    requireSameRing(M, P);
    torsionBy(M, apply(separators(P, associatedPrimes M), ideal)))

-- An embedded component is deep enough once the part of M that P kills meets it only in what is zero at P.
embeddedSubmodule := (M, P) -> (
    killed := intersect(M, quotient(0 * M, P));
    for n from 1 do (
        deep := generatorPowers(P, n) * M;
        Q := subquotient(ambient M, generators lowerDimensionalPart(M / deep) | generators deep, relations M);
        if not isSubset(annihilator intersect(Q, killed), P) then break Q))

addStrategies((primaryDecomposition, Module), {Hybrid}, (o, M) -> M.cache.primaryDecomposition ??= (
    if scalarRing ring M === ZZ then error "primary decomposition of modules over ZZ is not implemented";
    primes := associatedPrimes M;
    apply(primes, P -> trim(
        if any(primes, Q -> Q =!= P and isSubset(Q, P)) then embeddedSubmodule(M, P) else kernelOfLocalization(M, P)))))

isPrimary = method(Options => {Strategy => null}, TypicalValue => Boolean)
isPrimary Ideal := o -> I -> (
    if isMember(o.Strategy, {1, 2}) then #associatedPrimes(I, o) == 1
    else #minimalPrimes(I, o) == 1 and #associatedPrimes I == 1)
isPrimary(Module, Module) := o -> (M, Q) -> #associatedPrimes(M / Q, o) == 1
isPrimary(Ideal, Ideal) := o -> (I, P) -> isPrimary(I, o) and radical I == P

localize = method(TypicalValue => Ideal, Options => {Strategy => 1})
localize(Ideal, Ideal) := o -> (I, P) -> (
    requireSameRing(I, P);
    requireStrategy(o.Strategy, {0, 1, 2});
    saturate(I, separators(P, associatedPrimes I)))

-- Increment only says how fast Macaulay2 raises a power.
primaryComponent = method(TypicalValue => Ideal, Options => {Increment => 1, Strategy => 2})
primaryComponent(Ideal, Ideal) := o -> (I, P) -> (
    requireSameRing(I, P);
    requireStrategy(o.Strategy, {0, 1, 2});
    place := position(associatedPrimes I, Q -> Q == P);
    if place === null then error "expected an associated prime of the ideal";
    (primaryDecomposition I)#place)
