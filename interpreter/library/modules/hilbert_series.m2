-- Dimension, degree, and Hilbert series, functions and polynomials.

export {
    "ProjectiveHilbertPolynomial", "canUseHilbertHint", "codim", "installHilbertFunction", "euler", "eulers", "genera",
        "genus", "hilbertFunction",
    "hilbertPolynomial", "hilbertSeries", "multidegree", "poincare", "projectiveHilbertPolynomial", "reduceHilbert"}

-- Columns that are single terms need no Gröbner basis.
initialModule := f -> (
    R := ring f;
    if isFlatPolynomialRing R and isAffineRing R and engineSameEntries(f, engineLeadTerms f) then f
    else leadMonomials gb f)

-- A matrix over a flat polynomial ring whose cokernel is M.
flatMatrixOf := M -> (
    f := presentation M;
    (J, up, down) := flatPresentation ring M;
    up f | id_(target up f) ** generators J)
overRationals := M -> (f := flatMatrixOf M; S := QQ monoid ring f; cokernel (map(S, ring f, generators S)) f)

-- Over ZZ, the lead terms are looked at over QQ and modulo each prime that divides one of their coefficients.
dimensionOverIntegers := M -> (
    f := if ring M === ZZ then presentation M else flatMatrixOf M;
    R := ring f;
    leads := leadTerm gb f;
    scalars := apply(entries transpose leads, column -> leadScalar sum column);
    fiber := p -> (
        c := engineCodimension leads_(positions(scalars, a -> p == 0 or a % p != 0));
        if c === null then -1 else numgens R - c + if p == 0 then 1 else 0);
    max apply(prepend(0, unique flatten apply(scalars, a -> apply(toList factor abs a, first))), fiber))

dim Module := M -> M.cache.dim ??= (
    R := ring M;
    if isFreeModule M and M != 0 and isPolynomialRing R and hasInverses R then numgens R + dim coefficientRing R
    else if scalarRing R === ZZ then dimensionOverIntegers M
    else if (c := engineCodimension initialModule presentation M) === null then -1
    else #flatVariables R - c)
dim Ring := R -> dim module R

codim = method(Options => true)
codim Module := {Generic => false} >> o -> M -> (
    if (found := hookResult((codim, Module), (o, M))) =!= null then return found;
    if o.Generic and scalarRing ring M === ZZ then genericCodimension M
    else if dim M < 0 then infinity else dim ring M - dim M)
codim QuotientRing := codim PolynomialRing := {Generic => false} >> o -> R -> codim(cokernel presentation R, o)

-- Over ZZ, the codimension in the fiber over QQ.
genericCodimension = M -> (
    if ring M === ZZ then codim(M ** QQ)
    else if (d := dim overRationals M) < 0 then infinity else dim overRationals module ring M - d)

-- The numerator of the Hilbert series, with each degree d replaced by regrade d.
seriesNumerator := (M, T, regrade) -> (
    R := ring M;
    ofCokernel := f ->
        engineHilbertNumerator(initialModule f, T, apply(flatDegrees R, regrade), apply(degrees target f, regrade));
    if M.?generators then ofCokernel relations M - ofCokernel spanningColumns M else ofCokernel relations M)

poincare = method()
poincare Module := M -> M.cache.poincare ??= (
    R := ring M;
    seriesNumerator(M, if R.?FlatMonoid then degreesRing R else degreesRing degreeLength R, identity))

canUseHilbertHint = method(TypicalValue => Boolean)
canUseHilbertHint Ring := R -> R.?FlatMonoid and isField coefficientRing R and degreeLength R == 1 and
    all(flatDegrees R, d -> d#0 > 0)
scan({Ideal, Module, Matrix}, T -> canUseHilbertHint T := x -> canUseHilbertHint ring x and isHomogeneous x)

installHilbertFunction = method()
installHilbertFunction(Module, RingElement) := (M, f) -> (M.cache.poincare = f;)
installHilbertFunction(Matrix, RingElement) := (m, f) -> installHilbertFunction(cokernel m, f)
installHilbertFunction(Ideal, RingElement) := (I, f) -> installHilbertFunction(comodule I, f)

-- `poincare x = f` records a numerator that is known.
scan({Module, Ideal, Matrix}, T -> installAssignmentMethod(symbol SPACE, class poincare, T, (key, x, f) -> (
    if key === poincare then installHilbertFunction(x, f) else (memoizeValues key)#x = f;
    f)))

-- The coefficient of (1 - T)^k in a Laurent polynomial in one variable.
taylorCoefficient := (f, k) -> (-1)^k * sum(listForm f, (powers, c) -> c * binomial(powers#0, k))

degree Module := M -> M.cache.degree ??= (
    R := ring M;
    if dim M < 0 then return 0;
    if scalarRing R === ZZ then return if R === ZZ then rank M else degree overRationals M;
    if #flatVariables R == 0 then return rank M;
    hefts := heft R ?? error "degree: ring has no heft vector";
    numerator := seriesNumerator(M, degreesRing {1}, d -> {dotProduct(d, hefts)});
    taylorCoefficient(numerator, #flatVariables R - dim M))

length Module := M -> (
    if (found := hookResult((length, Module), M)) =!= null then return found;
    if dim M > 0 then infinity
    else if ring M === ZZ then sum(flatten entries compress leadTerm gb presentation M, n ->
        if n == 0 then 0 else sum(toList factor abs n, last))
    else numColumns basis M)

multidegree = method()
multidegree Module := M -> (
    f := poincare M;
    T := ring f;
    if f == 0 then return f;
    shift := T_(apply(transpose exponents f, powers -> max(0, -min powers)));
    c := #flatVariables ring M - dim M;
    part(c, toList(numgens T : 1), substitute(f * shift, matrix {apply(generators T, t -> 1 - t)})))

seriesDenominator := (T, degs) -> new Product from
    apply(sort apply(pairs tally degs, (d, n) -> (1 - T_d, n)), (base, n) -> Power{base, n})

numerator Divide := first
denominator Divide := last

reduceHilbert = method()
reduceHilbert Divide := series -> (
    top := numerator series;
    powers := if instance(denominator series, Power) then {denominator series} else denominator series;
    remaining := for power in powers list (
        (base, n) := toSequence power;
        while n > 0 and top % base == 0 do (top //= base; n -= 1);
        if n == 0 then continue else Power{base, n});
    Divide{top, new Product from remaining})

-- The terms of the Hilbert series whose degrees pair with the heft vector to less than the order.
seriesBelow := (M, order) -> (
    hefts := heft ring M ?? error "hilbertSeries: ring has no heft vector";
    cut := f -> part(null, order - 1, hefts, f);
    series := cut poincare M;
    for d in flatDegrees ring M do (
        -- 1/(1 - t) is the product of 1 + t^(2^i).
        shift := (ring series)_d;
        while (more := cut(shift * series)) != 0 do (series += more; shift *= shift));
    series)

-- The same, up to a weight at least. Values tend to be asked for in a row, so it is kept, and grows by leaps.
seriesBeyond := (M, weight) -> (
    (order, series) := M.cache#(symbol hilbertFunction) ?? (weight, null);
    if weight >= order then (
        order = max(weight + 1, order + if series === null then 0 else order // (2 * degreeLength ring M));
        M.cache#(symbol hilbertFunction) = (order, series = seriesBelow(M, order)));
    series)

hilbertSeries = method(Options => {Order => infinity, Reduce => false})
hilbertSeries Module := o -> M -> (
    if o.Order =!= infinity then return seriesBelow(M, o.Order);
    if (ring M).?FlatMonoid and heft ring M === null then error "hilbertSeries: ring has no heft vector";
    series := Divide{poincare M, seriesDenominator(ring poincare M, flatDegrees ring M)};
    if o.Reduce then reduceHilbert series else series)

hasStandardGrading = R -> all(flatDegrees R, d -> d === {1}) and degreeLength R == 1

hilbertFunction = method(Options => {Strategy => Default})
hilbertFunction(ZZ, Module) := hilbertFunction(List, Module) := o -> (d, M) -> (
    R := ring M;
    requireStrategy(o.Strategy, {null, Base, Default});
    d = asDegree(R, d);
    n := #flatVariables R;
    if hasStandardGrading R and n > 0 then
        sum(listForm poincare M, (e, c) -> if e#0 > d#0 then 0 else c * binomial(d#0 - e#0 + n - 1, n - 1))
    else if heft R === null then numColumns basis(d, M, Variables => flatVariables R)
    else (series := seriesBeyond(M, dotProduct(d, heft R)); coefficient((ring series)_d, series)))
hilbertFunction Module := o -> M -> d -> hilbertFunction(d, M, o)

-- A combination of the Hilbert polynomials of projective spaces: a table from dimensions to coefficients.
ProjectiveHilbertPolynomial = new Type of HashTable
ProjectiveHilbertPolynomial.synonym = "projective Hilbert polynomial"
combination := terms -> new ProjectiveHilbertPolynomial from select(terms, (n, c) -> c != 0 and n >= 0)

projectiveHilbertPolynomial = method()
projectiveHilbertPolynomial ZZ := n -> combination {(n, 1)}
projectiveHilbertPolynomial(ZZ, ZZ) := (n, twist) -> combination apply(n + 1, k -> (n - k, binomial(twist + k - 1, k)))

ProjectiveHilbertPolynomial + ProjectiveHilbertPolynomial := (P, Q) -> combination pairs merge(P, Q, plus)
ZZ * ProjectiveHilbertPolynomial := (m, P) -> combination apply(pairs P, (n, c) -> (n, m * c))
ProjectiveHilbertPolynomial * ZZ := (P, m) -> m * P
- ProjectiveHilbertPolynomial := P -> (-1) * P
ProjectiveHilbertPolynomial + ZZ := (P, m) -> P + combination {(0, m)}
ZZ + ProjectiveHilbertPolynomial := (m, P) -> P + m
ProjectiveHilbertPolynomial - ProjectiveHilbertPolynomial := ProjectiveHilbertPolynomial - ZZ :=
    ZZ - ProjectiveHilbertPolynomial := (P, Q) -> P + -Q
ProjectiveHilbertPolynomial == ProjectiveHilbertPolynomial := ProjectiveHilbertPolynomial == ZZ :=
    ZZ == ProjectiveHilbertPolynomial := (P, Q) -> #(P - Q) == 0
ProjectiveHilbertPolynomial ZZ := (P, i) -> sum(pairs P, (n, c) -> c * binomial(n + i, n))
dim ProjectiveHilbertPolynomial := P -> max prepend(-1, keys P)
degree ProjectiveHilbertPolynomial := P -> P#(dim P) ?? 0
diff(ProjectiveHilbertPolynomial, ZZ) := (P, k) -> combination apply(pairs P, (n, c) -> (n - k, c))
diff ProjectiveHilbertPolynomial := P -> diff(P, 1)
expression ProjectiveHilbertPolynomial := P -> fold(plus, expression 0,
    apply(sort pairs P, (n, c) -> expression c * Subscript{"P", n}))
net ProjectiveHilbertPolynomial := P -> net expression P
texMath ProjectiveHilbertPolynomial := P -> texMath expression P
hilbertSeries ProjectiveHilbertPolynomial := o -> P -> (
    t := (degreesRing {1})_0;
    Divide{sum(pairs P, (n, c) -> c * (1 - t)^(dim P - n)) + 0 * t, Power{1 - t, dim P + 1}})

indexRing := memoize(() -> QQ (monoid[getSymbol "i"]))

hilbertPolynomial = method(Options => {Projective => true})
hilbertPolynomial Module := o -> M -> (
    if (found := hookResult((hilbertPolynomial, Module), (o, M))) =!= null then return found;
    if not hasStandardGrading ring M then error "expected a ring whose variables all have degree 1";
    if not isHomogeneous M then error "expected a homogeneous module";
    n := #flatVariables ring M;
    P := combination apply(n, k -> (n - 1 - k, taylorCoefficient(poincare M, k)));
    if o.Projective then P else (i := (indexRing())_0; sum(pairs P, (m, c) -> c * binomial(i + m, m)) + 0 * i))

euler = method()
euler ProjectiveHilbertPolynomial := P -> P 0
euler Module := M -> euler hilbertPolynomial M
eulers = method()
eulers Module := M -> (P := hilbertPolynomial M; apply(dim P + 1, k -> euler diff(P, k)))
genera = method()
genera Module := M -> (each := eulers M; apply(#each, k -> (-1)^(#each - 1 - k) * (each#k - 1)))
genus = method()
genus Module := M -> (-1)^(dim M - 1) * (euler M - 1)

-- The invariants of a ring are those of its free module of rank one, and those of an ideal are its quotient's.
scan({(Ring, module), (Ideal, comodule)}, (T, asModule) -> (
    scan({degree, poincare, multidegree, euler, eulers, genera, genus}, f -> f T := x -> f asModule x);
    scan({hilbertSeries, hilbertPolynomial, hilbertFunction}, f -> f T := o -> x -> f(asModule x, o));
    hilbertFunction(ZZ, T) := hilbertFunction(List, T) := o -> (d, x) -> hilbertFunction(d, asModule x, o)))
dim Ideal := I -> dim comodule I
codim Ideal := {Generic => false} >> o -> I -> codim(comodule I, o)
