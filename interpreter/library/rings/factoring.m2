-- Factors, greatest common divisors and roots.

export {"pseudoRemainder", "roots"}

factorsAmongCommuting := f -> (
    R := ring f;
    if not all(subsets(support f, 2), xy -> xy#0 * xy#1 == xy#1 * xy#0) then
        error "factoring is implemented for operators whose variables commute";
    S := workingRing(coefficientRing R, numgens R, {});
    (unit, powers) := engineFactor (map(S, R, generators S)) f;
    back := map(R, S, generators R);
    (back unit, apply(powers, (g, n) -> (back g, n))))

-- Over rational functions, denominators are cleared, and polynomials in the parameters count as factors.
factorsWithParameters := f -> (
    (R, K) := (ring f, coefficientRing ring f);
    A := baseRing K;
    S := R.cache#factor ??= workingRing(coefficientRing A, numgens R + numgens A, {});
    into := map(S, A, drop(generators S, numgens R));
    common := fold(lcm, apply(listForm f, (powers, c) -> denominator c));
    (unit, powers) := engineFactor sum(listForm f, (e, c) -> into(numerator c * (common // denominator c)) * S_e);
    back := map(R, S, generators R | generators K);
    (back unit * (1 / promote(common, K)), apply(powers, (g, n) -> (back g, n))))

-- In a quotient of a polynomial ring it is the normal form that is factored.
factorsOfNormalForm := f -> (
    (J, up, down) := flatPresentation ring f;
    (unit, powers) := engineFactor up f;
    (down unit, apply(powers, (g, n) -> (down g, n))))

hasParameters := R -> isFlatPolynomialRing R and instance(K := coefficientRing R, FractionField) and
    isFlatPolynomialRing baseRing K

factor RingElement := o -> f -> (
    R := ring f;
    if instance(R, FractionField) then return Divide{factor numerator f, factor denominator f};
    (unit, powers) := (
        if isWeylAlgebra R then factorsAmongCommuting f
        else if f != 0 and hasParameters R then factorsWithParameters f
        else if isQuotientRing R and R.?FlatMonoid and isCommutative R then factorsOfNormalForm f
        else engineFactor f);
    if unit != 1 then powers = append(powers, (unit, 1));
    new Product from apply(powers, (g, n) -> Power{g, n}))

-- The distinct irreducible factors that are not constants.
irreducibleFactors = f -> apply(last engineFactor f, first)

isPrime RingElement := true >> o -> f -> (
    R := ring f;
    if isField R then return false;
    if f == 0 or not isFlatPolynomialRing R then return isPrime ideal f;
    (unit, powers) := engineFactor f;
    if #powers == 0 then coefficientRing R === ZZ and isPrime abs leadCoefficient unit
    else #powers == 1 and powers#0#1 == 1 and isUnit unit)

gcd RingElement := lcm RingElement := identity
scan({(RingElement, RingElement), (ZZ, RingElement), (RingElement, ZZ)}, (X, Y) -> (
    gcd(X, Y) := engineGcd;
    lcm(X, Y) := (f, g) -> if f == 0 or g == 0 then 0 * f * g else f * (g // gcd(f, g));
    gcdCoefficients(X, Y) := engineExtendedGcd))

pseudoRemainder = method()
-- The coefficients of the powers of x from n down to 0.
coefficientsIn = (x, n, f) ->
    flatten entries last coefficients(f, Variables => {x}, Monomials => apply(n + 1, i -> x^(n - i)))

-- Each step multiplies by only that part of the leading coefficient of g which is missing.
pseudoRemainder(RingElement, RingElement) := (f, g) -> (
    if ring f =!= ring g then error "expected elements of the same ring";
    if #indices g == 0 then return f % g;
    x := first support g;
    n := degree(x, g);
    lead := contract(x^n, g);
    while (m := degree(x, f)) >= n do (
        top := contract(x^m, f);
        common := gcd(lead, top);
        f = (lead // common) * f - (top // common) * x^(m - n) * g);
    f)

roots = method(Options => {Precision => -1, Unique => false})
roots RingElement := o -> f -> (
    if f == 0 or #support f > 1 then error "expected a nonzero polynomial in one variable";
    k := scalarRing ring f;
    if not (k === ZZ or k === QQ or instance(k, RealField) or instance(k, ComplexField)) then
        error "expected coefficients in ZZ, QQ, RR or CC";
    bits := if o.Precision > 0 then o.Precision else if instance(k, InexactField) then precision k else
        defaultPrecision;
    powers := if #support f == 0 then {} else if instance(k, InexactField) then {(f, 1)} else last engineFactor f;
    found := flatten apply(powers, (g, n) -> flatten apply(engineRoots(g, bits), z -> toList(n : z)));
    sortedBy(if o.Unique then unique found else found, z -> (abs z, -realPart z, -imaginaryPart z)))
