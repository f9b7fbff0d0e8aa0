-- Intersections, colon ideals and annihilators.

export {"annihilator"}

reducedForm = I -> trim ideal generators gb I

-- Without a grading or over ZZ, generators from syzygies can be many and large until a Gröbner basis reduces them.
trimmedIf = (o, x) -> (
    if not o.MinimalGenerators then x
    else if class x === Ideal and (ring x).?FlatMonoid and (not isHomogeneous x or scalarRing ring x === ZZ)
    then reducedForm x else trim x)

-- The options of `o` that stop a Gröbner basis early, with the degree as one weight.
limitsIn = (R, o) -> new OptionTable from nonnull {
    if o.BasisElementLimit =!= infinity then BasisElementLimit => o.BasisElementLimit,
    if o.PairLimit =!= infinity then PairLimit => o.PairLimit,
    if o.DegreeLimit =!= {} and o.DegreeLimit =!= infinity then DegreeLimit => asDegree(R, o.DegreeLimit)}
unlimited = new OptionTable

-- A computation that was cut short may have missed even what it began with.
includingStart = (start, found, limits) -> if #limits == 0 then found else start + found

intersectOptions := {MinimalGenerators => true, Strategy => null}
intersect Ideal := intersect Module := intersectOptions >> o -> x -> trimmedIf(o, x)
intersect(Ideal, Ideal) := intersectOptions >> o -> (I, J) -> (
    requireSameRing(I, J);
    trimmedIf(o, byStrategy((intersect, Ideal, Ideal), o, 1 : (I, J))))
intersect(Module, Module) := intersectOptions >> o -> (M, N) -> (
    requireSameAmbient(M, N);
    if not sameSpan(relations M, relations N) then error "expected submodules of the same module";
    trimmedIf(o, byStrategy((intersect, Module, Module), o, 1 : (M, N))))

-- Halves keep the ideals in between small.
intersectAll = (R, ideals) -> (
    if #ideals <= 1 then return if #ideals == 0 then ideal 1_R else ideals#0;
    intersect(intersectAll(R, take(ideals, #ideals // 2)), intersectAll(R, drop(ideals, #ideals // 2))))

inTurn := lookup(intersect, List)
intersect List := true >> o -> items -> (
    if #o == 0 and #items > 3 and all(items, I -> class I === Ideal) then intersectAll(ring items#0, items)
    else inTurn(items, o))

-- An algorithm for monomial ideals. Its result is a MonomialIdeal if its first argument is.
onMonomials = operation -> (o, I, J) -> if hasMonomialGenerators J then (
    if instance(I, MonomialIdeal) then operation(I, J) else if hasMonomialGenerators I then ideal operation(I, J))

addStrategies((intersect, Ideal, Ideal), {Default, "Elimination"}, (o, ideals) -> ideal modulo(
    matrix(ring ideals#0, {{1}, {1}}), generators ideals#0 ++ generators ideals#1))
addStrategies((intersect, Ideal, Ideal), {Monomial},
    (o, ideals) -> (onMonomials monomialIntersection) prepend(o, ideals))
addStrategies((intersect, Module, Module), {Default}, (o, modules) -> (
    (M, N) := modules;
    subquotient(ambient M, generators M * modulo(generators M, spanningColumns N), relations M)))

-- The ring elements that take each column of f into the span of g.
transporter := (f, g, limits) -> (
    found := ideal 1_(ring f);
    for j to numColumns f - 1 do (
        -- Only what is not yet known to work needs a syzygy computation.
        moved := (f_{j} ** generators found) % g;
        if moved != 0 then found = trim ideal(generators found * modulo(moved, g, limits)));
    found)

quotient(Ideal, Ideal) := Ideal => o -> (I, J) -> (
    if ring J === ZZ then J = promote(J, ring I);
    requireSameRing(I, J);
    trimmedIf(o, byStrategy((quotient, Ideal, Ideal), o, (I, J))))
quotient(Module, Module) := Ideal => o -> (M, N) -> (
    requireSameAmbient(M, N);
    trimmedIf(o, byStrategy((quotient, Module, Module), o, (M, N))))
quotient(Module, Ideal) := Module => o -> (M, J) -> (
    requireSameRing(M, J);
    trimmedIf(o, byStrategy((quotient, Module, Ideal), o, (M, J))))

addStrategies((quotient, Ideal, Ideal), {Quotient, Iterate}, (o, I, J) -> (
    limits := limitsIn(ring I, o);
    includingStart(I, transporter(generators J, generators I, limits), limits)))
addStrategies((quotient, Ideal, Ideal), {Monomial}, onMonomials monomialQuotient)
addStrategies((quotient, Module, Module), {Quotient, Iterate},
    (o, M, N) -> transporter(generators N, spanningColumns M, limitsIn(ring M, o)))
addStrategies((quotient, Module, Ideal), {Quotient, Iterate}, (o, M, J) -> (
    (F, limits) := (ambient M, limitsIn(ring M, o));
    found := modulo(transpose generators J ** F, dual source generators J ** spanningColumns M, limits);
    includingStart(M, subquotient(F, map(F, , found), relations M), limits)))

principalFor = (x, f) -> (
    f = promote(f, ring x);
    if instance(x, MonomialIdeal) and size f == 1 then monomialIdeal f else ideal f)
scan({(Ideal, RingElement), (Ideal, Number), (MonomialIdeal, RingElement), (Module, RingElement), (Module, Number)},
    (T, Divisor) -> (
        quotient(T, Divisor) := o -> (x, f) -> quotient(x, principalFor(x, f), o);
        T : Divisor := (x, f) -> quotient(x, f)))
Ideal : Ideal := Module : Ideal := Module : Module := (x, y) -> quotient(x, y)

annihilator = method(Options => {Strategy => null})
annihilator Module := Ideal => o -> M -> M.cache#(annihilator, o.Strategy) ??=
    byStrategy((annihilator, Module), o, 1 : M)
annihilator Ideal := Ideal => o -> I -> annihilator(module I, o)
annihilator RingElement := Ideal => o -> f -> annihilator(ideal f, o)
addStrategies((annihilator, Module), {Quotient, Intersection},
    (o, M) -> transporter(generators M, relations M, unlimited))

-- An element of I that is not a zero divisor, as simple as can be found.
nonzerodivisorIn = I -> (
    R := ring I;
    candidates := sortedBy(select(I_*, f -> f != 0), f -> (degree f, size f));
    for f in candidates do if annihilator f == 0 then return f;
    if annihilator I != 0 then error "expected an ideal that contains a nonzerodivisor";
    for attempt from 1 do if annihilator(f := combinationOf(candidates, attempt)) == 0 then return f)

-- A combination of ring elements that is more general the larger `attempt` is. Small fields need the powers.
combinationOf = (elements, attempt) -> (
    (R, draw) := (ring elements#0, privateRandom attempt);
    pick := items -> items#(draw(#items));
    sum(elements, f -> (draw(2 * attempt + 3) - attempt - 1) *
        product(attempt // 8, i -> pick prepend(1_R, allGenerators R) + draw 2) * f))
