-- Bases of graded pieces, and truncations.

export {"basis"}

basis = method(Options => {
    Degree => null, Limit => infinity, SourceRing => null, Strategy => null, Truncate => false, Variables => null})

degreeBound := (R, d) -> if not instance(d, InfiniteNumber) and #(d = flatList d) > 0 then (
    if #d > degreeLength R then error "expected length of degree bound not to exceed that of ring";
    d)

-- Variables that add nothing to the bounded entries of the degree are left out, unless the ring bounds their powers.
basisVariables := (R, given, high) -> (
    if given =!= null then
        return apply(flatList given, x -> variableIndex if instance(x, ZZ) then x else promote(x, R));
    counts := i -> high === null or any(take((flatDegrees R)#i, #high), e -> e != 0);
    isBounded := i -> any(first entries leadMonomials gb first flatPresentation R,
        m -> indices m === {i}) or isMember(i, (options R.FlatMonoid).SkewCommutative);
    select(#flatVariables R, i -> counts i or #high == degreeLength R and isBounded i))

moduleBasis := (low, high, M, o) -> (
    R := ring M;
    requireStrategy(o.Strategy, {null, Default, Torsion});
    if low === infinity or high === -infinity then return map(M, R^0, 0);
    (low, high) = (degreeBound(R, low), degreeBound(R, high));
    if low =!= null and high =!= null and low =!= high and #high > 1 then
        error "expected a singly graded ring for a range of degrees";
    G := gb presentation M;
    if not isField scalarRing R and R.?FlatMonoid and not isFlatPolynomialRing R and
        not all(first entries generators gb first flatPresentation R, f -> isUnit leadCoefficient f) then
        error "basis is implemented over ZZ only for rings whose relations have lead coefficient 1";
    leads := if isField scalarRing R then leadMonomials G else (
        f := leadTerm G;
        f_(positions(entries transpose f, column -> any(column, x -> x != 0 and isUnit leadScalar x))));
    if o.Truncate then high = low;
    variables := basisVariables(R, o.Variables, high);
    limit := if o.Limit =!= infinity and o.Limit >= 0 then o.Limit;
    found := freeMap engineStandardMonomials(leads, (low, high), variables, limit, o.Truncate);
    A := o.SourceRing ?? R;
    if A === R then map(map(M, source found, found), Degree => o.Degree)
    else (
        shift := asDegree(R, o.Degree ?? 0);
        F := A^(-apply(degrees source found, d -> (liftedDegree(R, A))(d - shift)));
        map(M, F, map(R, A), found, Degree => shift)))

leadScalar = x -> if instance(x, RingElement) and (ring x).?FlatMonoid then leadScalar leadCoefficient x else x

matrixBasis := (low, high, f, o) -> (
    shifted := d -> if instance(d, InfiniteNumber) then d else flatList d + take(degree f, #flatList d);
    (onto, given) := (moduleBasis(shifted low, shifted high, target f, o), moduleBasis(low, high, source f, o));
    -- The variables that the bases leave out are coefficients.
    used := basisVariables(ring f, o.Variables, degreeBound(ring f, high));
    found := last coefficients(cover(f * given), Monomials => cover onto, Variables => used);
    map(image onto, image given, found, Degree => degree f))

scan({Module, Ideal, Ring, Matrix}, T -> (
    bounds := {ZZ, List, InfiniteNumber};
    scan(bounds, Low -> scan(bounds, High -> basis(Low, High, T) := Matrix => o -> (low, high, x) ->
        if T === Matrix then matrixBasis(low, high, x, o) else moduleBasis(low, high, module x, o)));
    basis(ZZ, T) := basis(List, T) := Matrix => o -> (d, x) -> basis(d, d, x, o);
    basis T := Matrix => o -> x -> basis(-infinity, infinity, x, o)))
