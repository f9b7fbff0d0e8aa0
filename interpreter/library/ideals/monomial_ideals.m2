-- Monomial ideals, which keep their minimal generators and have algorithms of their own.

export {
    "borel", "independentSets", "irreducibleDecomposition", "isBorel", "isMonomialIdeal", "isSquareFree",
    "monomialIdeal", "monomialSubideal", "polarize", "standardPairs"}

MonomialIdeal.synonym = "monomial ideal"

withGenerators := entries -> new MonomialIdeal from ideal freeMap entries

monomialIdeal = method(Dispatch => Thing, TypicalValue => MonomialIdeal)
monomialIdeal Matrix := f -> (
    if not (ring f).?FlatMonoid or not isCommutative ring f then error "expected a commutative polynomial ring";
    withGenerators engineMinimalMonomials f)
monomialIdeal Ideal := monomialIdeal Module := I -> monomialIdeal leadMonomials gb I
monomialIdeal MonomialIdeal := identity
monomialIdeal RingElement := monomialIdeal VisibleList := x -> monomialIdeal generators ideal x

hasMonomialGenerators = I ->
    (ring I).?FlatMonoid and isFlatPolynomialRing ring I and isAffineRing ring I and all(I_*, f -> size f <= 1)
isMonomialIdeal = predicate()
isMonomialIdeal Ideal := I ->
    isPolynomialRing ring I and all(I_*, f -> size f <= 1 and (f == 0 or leadCoefficient f == 1))
isMonomialIdeal Module := M -> isIdeal M and isMonomialIdeal ideal M
isSquareFree = method(TypicalValue => Boolean)
isSquareFree Ideal := I -> isMonomialIdeal I and all((monomialIdeal I)_*, m -> max first exponents m <= 1)
isSquareFree Module := M -> isIdeal M and isSquareFree ideal M

MonomialIdeal + MonomialIdeal := (I, J) -> monomialIdeal(generators I | generators J)
MonomialIdeal * MonomialIdeal := (I, J) -> (
    requireSameRing(I, J);
    withGenerators engineMonomialProduct(generators I, generators J))
MonomialIdeal ^ ZZ := (I, n) -> if n < 2 or numgens I < 3 then monomialIdeal generators (ideal I)^n else
    fold(times, toList(n : I))
MonomialIdeal ^ Array := (I, n) -> monomialIdeal generators (ideal I)^n
RingElement * MonomialIdeal := ZZ * MonomialIdeal := (f, I) -> (
    f = promote(f, ring I);
    if f == 0 or size f == 1 and isUnit leadCoefficient f then monomialIdeal f * I else f * ideal I)
MonomialIdeal - MonomialIdeal := (I, J) -> monomialIdeal matrix(ring I, {select(I_*, m -> m % J != 0)})
trim MonomialIdeal := o -> identity
mingens MonomialIdeal := o -> I -> sort(generators I, DegreeOrder => Ascending)
RingElement // MonomialIdeal := ZZ // MonomialIdeal := Matrix // MonomialIdeal := (f, I) -> f // generators I

monomialIntersection = (I, J) -> withGenerators engineMonomialIntersection(generators I, generators J)
monomialQuotient = (I, J) -> withGenerators engineMonomialQuotient(generators I, generators J)
monomialRadical = I -> withGenerators engineMonomialRadical generators I

exponentsOf := I -> apply(I_*, m -> first exponents m)
cornerOf := I -> if I == 0 then toList(numgens ring I : 0) else apply(transpose exponentsOf I, max)
lcm MonomialIdeal := I -> (ring I)_(cornerOf I)

dual(MonomialIdeal, List) := {} >> o -> (I, corner) -> (
    ofCoefficients := #flatVariables ring I - numgens ring I;
    withGenerators engineAlexanderDual(generators I, join(corner, ofCoefficients : 0)))
dual(MonomialIdeal, RingElement) := {} >> o -> (I, m) -> dual(I, first exponents m)
dual MonomialIdeal := {} >> o -> I -> dual(I, cornerOf I)

-- The generators of the Alexander dual are the irreducible components.
irreducibleExponents = I -> (
    corner := cornerOf I;
    apply(exponentsOf dual I, e -> apply(e, corner, (n, most) -> if n > 0 then most + 1 - n else 0)))
ofPowers = (R, e) -> monomialIdeal matrix(R, {for i to #e - 1 list if e#i > 0 then R_i^(e#i) else continue})

irreducibleDecomposition = method()
irreducibleDecomposition MonomialIdeal := I -> apply(irreducibleExponents I, e -> ofPowers(ring I, e))

independentSets = method(Options => {Limit => infinity})
independentSets Ideal := o -> I -> (
    R := ring I;
    covers := engineSmallestCovers(generators monomialIdeal I, true);
    found := apply(rsort apply(covers, rsort), cover -> R_(apply(numgens R, i -> if isMember(i, cover) then 0 else 1)));
    if o.Limit < #found then take(found, o.Limit) else found)

-- The results of moving one factor of a monomial to the variable before it.
borelMoves := m -> for i in indices m list if i > 0 then m // (ring m)_i * (ring m)_(i - 1) else continue
isBorel = method(TypicalValue => Boolean)
isBorel MonomialIdeal := I -> all(I_*, m -> all(borelMoves m, n -> n % I == 0))
borel = method()
borel MonomialIdeal := I -> (
    (seen, fresh) := (new MutableHashTable, exponentsOf I);
    moved := (e, i) -> replace(i, e#i - 1, replace(i - 1, e#(i - 1) + 1, e));
    while #fresh > 0 do fresh = flatten for e in fresh list if seen#?e then continue else (
        seen#e = true;
        for i from 1 to #e - 1 list if e#i > 0 then moved(e, i) else continue);
    monomialIdeal matrix(ring I, {apply(keys seen, e -> (ring I)_e)}))
borel Matrix := f -> generators borel monomialIdeal f

polarize = method(Options => {VariableBaseName => "z"})
polarize MonomialIdeal := o -> I -> (
    places := flatten apply(pairs cornerOf I, (i, n) -> apply(n, j -> {i, j}));
    name := variableName o.VariableBaseName;
    S := (coefficientRing ring I) (monoid[apply(places, place -> new IndexedVariable from {name, place})]);
    monomialIdeal matrix(S,
        {apply(exponentsOf I, e -> S_(apply(places, place -> if place#1 < e#(place#0) then 1 else 0)))}))

-- For each associated set of free variables, the monomials that the other variables kill once those are inverted.
standardPairs = method()
standardPairs(MonomialIdeal, List) := (I, faces) -> flatten for free in faces list (
    R := ring I;
    bound := select(generators R, x -> not isMember(x, free));
    localized := monomialIdeal substitute(generators I, apply(free, x -> x => 1_R));
    socle := if #bound == 0 then monomialIdeal 1_R else saturate(localized, monomialIdeal bound);
    found := flatten entries super basis(socle / localized, Variables => bound);
    apply(unique found, m -> {m, free}))
standardPairs MonomialIdeal := I -> standardPairs(I,
    sortedBy(unique apply(irreducibleDecomposition I, J -> select(generators ring I, x -> not isMember(x, support J))),
        free -> -#free))

-- The largest ideal within I that the torus preserves.
monomialSubideal = method()
monomialSubideal Ideal := I -> (
    R := ring I;
    n := numgens R;
    S := workingRing(coefficientRing R, 2 * n + 1, {MonomialOrder => Eliminate(n + 1)});
    scaled := (map(S, R, apply(n, i -> S_i * S_(n + 1 + i)))) I + (product(n + 1, i -> S_i) - 1);
    monomialIdeal (map(R, S, toList(n + 1 : 0) | generators R)) subringBasis gb scaled)
