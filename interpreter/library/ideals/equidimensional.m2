-- Separating the components of different dimensions by Ext modules, which needs no factoring (Eisenbud, Huneke and
-- Vasconcelos), and regular sequences.

export {"regSeqInIdeal", "removeLowestDimension", "top" => "topComponents", "topComponents"}

-- M as a module over the flat polynomial ring that maps onto its ring.
overFlatRing := M -> M.cache#(symbol flattenRing) ??= (
    (J, up, down) := flatPresentation ring M;
    if not isAffineRing ring J then error "expected a module over a commutative algebra over a field";
    if ring J === ring M then M else (f := up presentation M; cokernel(f | id_(target f) ** generators J)))

-- The annihilator of Ext^i(M, P), where P is that flat ring.
extAnnihilator = (M, i) -> M.cache#(Ext, annihilator, i) ??= (
    N := overFlatRing M;
    if i < codim N then ideal 1_(ring N) else annihilator Ext^i(N, ring N))

-- An ideal of P whose primes of codimension i are the associated primes of that codimension; null if there are none.
associatedLocus = (M, i) -> if codim(A := extAnnihilator(M, i)) == i then A

-- The elements of M that a power of the product of the ideals kills.
torsionBy = (M, ideals) -> intersect(M, saturate(0 * M, ideals))

flatCount := M -> #flatVariables ring M
lociBeyond := (M, c) -> (
    down := last flatPresentation ring M;
    apply(nonnull for i from c + 1 to flatCount M list associatedLocus(M, i), A -> down A))
topCodimension := M -> if M == 0 then flatCount M else codim overFlatRing M
lowestLocus := M -> take(lociBeyond(M, -1), -1)

-- The largest submodule of smaller dimension.
lowerDimensionalPart = M -> torsionBy(M, lociBeyond(M, topCodimension M))

topComponents = method()
topComponents Ideal := Ideal => I -> reducedForm saturate(I, lociBeyond(M := comodule I, topCodimension M))
topComponents Module := Module => M -> M / lowerDimensionalPart M
topComponents(Module, ZZ) := Module => (M, c) ->
    M / torsionBy(M, lociBeyond(M, c + codim first flatPresentation ring M))

removeLowestDimension = method()
removeLowestDimension Ideal := Ideal => I -> if I == 1 then ideal 1_(ring I) else saturate(I, lowestLocus comodule I)
removeLowestDimension Module := Module => M -> if M == 0 then M else trim(M / torsionBy(M, lowestLocus M))

-- Whether the elements have full codimension. A test that takes longer than `seconds` counts as failed.
isRegular := (elements, seconds) -> (
    test := () -> codimension ideal elements == #elements;
    if seconds === null then test() else try first(alarm seconds; test(), alarm 0) except failure do (
        alarm 0;
        if toString failure == "alarm occurred" then false else error failure))

-- Each next element is a generator, or a sum of two, or else a general combination.
regularSequence := (I, length, seconds) -> (
    R := ring I;
    simple := sort select(I_*, f -> f != 0);
    next := found -> (
        for f in simple do if isRegular(append(found, f), seconds) then return f;
        for two in subsets(simple, 2) do if isRegular(append(found, sum two), seconds) then return sum two;
        for attempt from 1 to 200 do
            if isRegular(append(found, f := combinationOf(simple, attempt)), null) then return f;
        error "found no regular sequence of that length");
    ideal matrix(R, {fold((found, i) -> append(found, next found), {}, toList(0 ..< length))}))

regSeqInIdeal = method(TypicalValue => Ideal, Options => {Strategy => "Quick"})
regSeqInIdeal(Ideal, ZZ, ZZ, ZZ) := o -> (I, n, c, seconds) -> (
    requireStrategy(o.Strategy, {"Quick", "Full"});
    regularSequence(I, min(n, c), max(1, seconds)))
regSeqInIdeal(Ideal, ZZ) := o -> (I, n) -> (
    requireStrategy(o.Strategy, {"Quick", "Full"});
    if I == 1 then ideal matrix(ring I, {take(generators ring I, n)})
    else regularSequence(I, min(n, codimension I), null))
regSeqInIdeal Ideal := o -> I -> regSeqInIdeal(I, #flatVariables ring I, o)
