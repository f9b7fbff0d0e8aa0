-- Eliminating variables, and presenting a ring on fewer of them.

export {"eliminate"}

-- A ring with the variables of R, those at `places` first and under the given order, and the maps there and back.
reordered = (R, places, order) -> R.cache#(symbol eliminate, places, order) ??= (
    sequence := places | select(numgens R, i -> not isMember(i, places));
    hefts := heft R;
    weights := apply(degrees R, d -> if hefts === null then 1 else dotProduct(d, hefts));
    o := options R;
    newPlace := i -> position(sequence, j -> j == i);
    at := x -> newPlace placeAmong(o.Variables, x);
    S := workingRing(coefficientRing R, numgens R, {
        Degrees => weights_sequence, MonomialOrder => order, SkewCommutative => apply(o.SkewCommutative, newPlace),
        WeylAlgebra => apply(o.WeylAlgebra, item -> if instance(item, List) then apply(item, at) else at item)});
    (S, map(S, R, apply(numgens R, i -> S_(newPlace i))), map(R, S, (generators R)_sequence)))

-- Does to an ideal of any ring what `operation` does to its preimage in a flat polynomial ring; it may give a list.
viaFlatRing = (I, operation) -> (
    R := ring I;
    if isFlatPolynomialRing R then return operation I;
    (J, up, down) := flatPresentation R;
    back := K -> if instance(K, List) then apply(K, L -> trim down L) else if instance(K, Ideal) then
        trim down K else K;
    back operation(up I + J))

eliminate = method(TypicalValue => Ideal)
eliminate(List, Ideal) := (variables, I) -> (
    variables = flatList variables;
    if not all(variables, x -> instance(x, RingElement) and ring x === ring I and index x =!= null) then
        error "expected variables of the ring of the ideal";
    if #variables == 0 then I else viaFlatRing(I, J -> (
        places := unique apply(variables, index);
        (S, there, back) := reordered(ring J, places, Eliminate(#places));
        ideal back mingens ideal subringBasis gb there J)))
eliminate(Ideal, List) := (I, variables) -> eliminate(variables, I)
eliminate(Ideal, RingElement) := (I, x) -> eliminate({x}, I)
eliminate(RingElement, Ideal) := (x, I) -> eliminate({x}, I)

-- A generator that is a unit times a variable plus terms without it: the variable's index, and its value.
solvableVariable := (polynomials, excluded) -> (
    for f in polynomials do for i in indices f do (
        x := (ring f)_i;
        if not isMember(i, excluded) and degree(x, f) == 1 and isScalar(c := contract(x, f)) and isUnit c then
            return (i, x - f // c)))

minimalPresentation Ideal := prune Ideal := o -> I -> (
    R := ring I;
    (J, up, down) := flatPresentation R;
    P := ring J;
    excluded := apply(o.Exclude, x -> variableIndex if instance(x, ZZ) then x else promote(x, R));
    (remaining, images, kept) := (generators(up I + J), vars P, toList(0 ..< numgens P));
    while (
        solved := solvableVariable(flatten entries remaining, excluded);
        solved ??= solvableVariable(flatten entries generators gb remaining, excluded);
        solved =!= null)
    do (
        (i, replacement) := solved;
        (remaining, images) = apply((compress remaining, images), f ->
            substitute(f, apply(numgens P, j -> P_j => if j == i then replacement else P_j)));
        kept = delete(i, kept));
    (S, inclusion) := selectVariables(kept, P);
    toSmaller := map(S, P);
    I.cache.minimalPresentationMap = map(S, R, toSmaller images);
    I.cache.minimalPresentationMapInv = down * inclusion;
    ideal compress toSmaller remaining)

minimalPresentation Ring := prune Ring := o -> R -> (
    if not R.?FlatMonoid then return R;
    zeroIdeal := ideal map(R^1, R^0, 0);
    I := minimalPresentation(zeroIdeal, o);
    S := ring I / I;
    R.minimalPresentationMap = map(S, R, promote(matrix zeroIdeal.cache.minimalPresentationMap, S));
    R.minimalPresentationMapInv = map(R, S, matrix zeroIdeal.cache.minimalPresentationMapInv);
    S)
