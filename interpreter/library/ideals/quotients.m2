-- Intersections, colon ideals, saturations and annihilators.

export {"annihilator", "isSupportedInZeroLocus", "radicalContainment", "saturate"}

trimmedIf := (o, x) -> if o.MinimalGenerators then trim x else x

-- The columns that lie in the spans of both matrices.
commonColumns := (f, g) -> f * modulo(f, g)

intersectOptions := {MinimalGenerators => true, Strategy => null}
intersect Ideal := intersect Module := intersectOptions >> o -> x -> trimmedIf(o, x)
intersect(Ideal, Ideal) := intersectOptions >> o -> (I, J) -> (
    requireSameRing(I, J);
    if instance(I, MonomialIdeal) and hasMonomialGenerators J then monomialIntersection(I, J)
    else if hasMonomialGenerators I and hasMonomialGenerators J then trimmedIf(o, ideal monomialIntersection(I, J))
    else trimmedIf(o, ideal modulo(matrix(ring I, {{1}, {1}}), generators I ++ generators J)))
intersect(Module, Module) := intersectOptions >> o -> (M, N) -> (
    requireSameAmbient(M, N);
    if not sameSpan(relations M, relations N) then error "expected submodules of the same module";
    trimmedIf(o, subquotient(ambient M, commonColumns(generators M, spanningColumns N), relations M)))

-- The ring elements that take each column of f into the span of g.
transporter := (f, g) -> (
    R := ring f;
    found := ideal 1_R;
    for j to numColumns f - 1 do (
        -- Only what is not yet known to work needs a syzygy computation.
        moved := (f_{j} ** generators found) % g;
        if moved != 0 then found = trim ideal(generators found * modulo(moved, g)));
    found)

requireUnlimited := o -> if (o.BasisElementLimit, o.DegreeLimit, o.PairLimit) =!= (infinity, {}, infinity) then
    error "limits on quotients and saturations are not implemented"

quotient(Ideal, Ideal) := Ideal => o -> (I, J) -> (
    if ring J === ZZ then J = promote(J, ring I);
    requireSameRing(I, J);
    requireUnlimited o;
    if instance(I, MonomialIdeal) and hasMonomialGenerators J then monomialQuotient(I, J)
    else if hasMonomialGenerators I and hasMonomialGenerators J then trimmedIf(o, ideal monomialQuotient(I, J))
    else transporter(generators J, generators I))
quotient(Module, Module) := Ideal => o -> (M, N) -> (
    requireSameAmbient(M, N);
    requireUnlimited o;
    transporter(generators N, spanningColumns M))
quotient(Module, Ideal) := Module => o -> (M, J) -> (
    requireSameRing(M, J);
    requireUnlimited o;
    F := ambient M;
    found := modulo(transpose generators J ** F, dual source generators J ** spanningColumns M);
    trimmedIf(o, subquotient(F, map(F, , found), relations M)))

principal := (x, f) -> (
    f = promote(f, ring x);
    if instance(x, MonomialIdeal) and size f == 1 then monomialIdeal f else ideal f)
scan({Ideal, Module}, T -> (
    quotient(T, RingElement) := quotient(T, Number) := o -> (x, f) -> quotient(x, principal(x, f), o);
    scan({Ideal, RingElement, Number}, Divisor -> T : Divisor := (x, y) -> quotient(x, y))))
Module : Module := (M, N) -> quotient(M, N)

annihilator = method(Options => {Strategy => null})
annihilator Module := Ideal => o -> M -> M.cache.annihilator ??= transporter(generators M, relations M)
annihilator Ideal := Ideal => o -> I -> annihilator module I
annihilator RingElement := Ideal => o -> f -> annihilator ideal f

-- The ideal with 1 - t f added, in a ring whose order eliminates the new variable t, and the map back.
withInverse := (I, f) -> (
    R := ring I;
    S := R.cache#Inverses ??= workingRing(coefficientRing R, numgens R + 1, {MonomialOrder => Eliminate 1});
    there := map(S, R, drop(generators S, 1));
    (there I + (1 - S_0 * there f), map(R, S, prepend(0, generators R))))

-- In the reverse lexicographic order, the last variable divides a form as often as it divides its lead term.
saturateByVariable := (I, x) -> (
    R := ring I;
    (S, there, back) := reordered(R, delete(index x, toList(0 ..< numgens R)), GRevLex);
    ideal back first divideByVariable(generators gb there I, there x))

-- The same, after naming a form by a new last variable.
saturateByForm := (I, f) -> (
    R := ring I;
    weights := apply(append(degrees R, degree f), d -> dotProduct(d, heft R));
    S := R.cache#(saturateByElement, weights) ??= workingRing(coefficientRing R, numgens R + 1, {Degrees => weights});
    (there, z) := (map(S, R, drop(generators S, -1)), last generators S);
    ideal (map(R, S, append(generators R, f))) first divideByVariable(generators gb(there I + (there f - z)), z))

saturateByElement = (I, f) -> (
    R := ring I;
    if f == 0 then ideal 1_R
    else if isUnit f then I
    else if isField coefficientRing R and heft R =!= null and isHomogeneous f and isHomogeneous I then
        (if size f == 1 then fold(saturateByVariable, I, support f) else saturateByForm(I, f))
    else ((J, back) := withInverse(I, f); ideal back selectInSubring(1, generators gb J)))

saturateByQuotients := (x, J) -> (
    while not isSubset(larger := quotient(x, J), x) do x = larger;
    x)

saturate = method(Options => options quotient)
saturate(Ideal, Ideal) := Ideal => o -> (I, J) -> (
    requireSameRing(I, J);
    requireUnlimited o;
    R := ring I;
    if hasMonomialGenerators I and hasMonomialGenerators J then
        return quotient(I, generatorPowers(J, max prepend(1, flatten flatten apply(I_*, exponents))), o);
    if not R.?FlatMonoid or not isCommutative R or not (options R.FlatMonoid).Global then
        return trimmedIf(o, saturateByQuotients(I, J));
    up := (flatPresentation R)#1;
    trimmedIf(o, viaFlatRing(I, K -> (
        divisors := if ring K === R then J else up J;
        found := null;
        for f in divisors_* do (
            next := saturateByElement(K, f);
            found = if found === null or isSubset(next, found) then next else if isSubset(found, next) then found else
                intersect(found, next);
            if isSubset(found, K) then break);
        found ?? ideal 1_(ring K)))))
saturate(Module, Ideal) := Module => o -> (M, J) -> (requireUnlimited o; trimmedIf(o, saturateByQuotients(M, J)))
scan({Ideal, Module}, T -> (
    saturate(T, RingElement) := saturate(T, Number) := o -> (x, f) -> saturate(x, principal(x, f), o);
    saturate(T, List) := o -> (x, divisors) -> fold((y, J) -> saturate(y, J, o), x, divisors);
    saturate T := o -> x -> saturate(x, (if instance(x, MonomialIdeal) then monomialIdeal else ideal) vars ring x, o)))
scan({Ideal, RingElement, Number, List}, T -> saturate(Vector, T) := o -> (v, J) -> saturate(image matrix v, J, o))
saturate Vector := o -> v -> saturate(image matrix v, o)

radicalContainment = method(Options => {Strategy => "Rabinowitsch"})
radicalContainment(RingElement, Ideal) := o -> (f, I) -> (
    requireSameRing(f, I);
    (J, up, down) := flatPresentation ring I;
    f % I == 0 or first withInverse(up I + J, up f) == 1)
radicalContainment(Ideal, Ideal) := o -> (J, I) -> all(J_*, f -> radicalContainment(f, I))

isSupportedInZeroLocus = method(TypicalValue => Boolean)
isSupportedInZeroLocus(Ideal, Module) := (J, M) -> radicalContainment(J, annihilator M)
isSupportedInZeroLocus(Ideal, Ideal) := (J, I) -> radicalContainment(J, I)
