-- Rees algebras, and the invariants of ideals that come from blowing up.

export {
    "Trim", "analyticSpread", "associatedGradedRing", "isLinearType", "isReduction", "minimalReduction", "multiplicity",
        "normalCone",
    "reductionNumber", "reesAlgebra", "reesIdeal", "specialFiber", "specialFiberIdeal", "symmetricAlgebraIdeal",
    "symmetricKernel", "tangentCone", "versalEmbedding", "whichGm"}

versalEmbedding = method(TypicalValue => Matrix)
versalEmbedding Module := M -> (f := transpose syz transpose presentation M; map(target f, M, f))
versalEmbedding Ideal := I -> versalEmbedding module I

symmetricAlgebraIdeal = method(Options => {VariableBaseName => "w"})
symmetricAlgebraIdeal Module := symmetricAlgebraIdeal Ideal := o -> x -> (
    S := symmetricAlgebra(cover module x, o);
    ideal(vars S * promote(presentation module x, S)))

symmetricKernel = method(Options => {Variable => "w"})
symmetricKernel Matrix := o -> f -> (
    f = asGenerators f;
    kernel symmetricAlgebra(symmetricAlgebra target f, symmetricAlgebra(source f, VariableBaseName => o.Variable), f))

reesOptions := {MinimalGenerators => true, Strategy => null, Trim => true, Variable => "w"}
(reesIdeal, reesAlgebra, specialFiberIdeal, specialFiber, analyticSpread, isLinearType, normalCone, multiplicity) =
    apply(8 : reesOptions, defaults -> method(Options => defaults))
associatedGradedRing = method(Options => reesOptions)

asTrimmedModule := (x, o) -> if o.Trim then trim module x else module x
reesIdeal Ideal := reesIdeal Module := o -> x -> (
    M := asTrimmedModule(x, o);
    R := ring M;
    inclusion := if isIdeal M and isPolynomialRing R and isFlatPolynomialRing R then generators M else
        versalEmbedding M;
    symmetricKernel(inclusion, Variable => o.Variable))
reesIdeal(Ideal, RingElement) := reesIdeal(Module, RingElement) := o -> (x, f) -> (
    I := symmetricAlgebraIdeal(asTrimmedModule(x, o), VariableBaseName => o.Variable);
    saturate(I, promote(f, ring I), MinimalGenerators => o.MinimalGenerators))

-- Installs a function of an ideal or module, and perhaps a nonzerodivisor, in terms of it and its Rees ideal.
fromReesIdeal := (f, types, compute) -> scan(types, T -> (
    f T := o -> x -> compute(x, reesIdeal(x, o));
    f(T, RingElement) := o -> (x, g) -> compute(x, reesIdeal(x, g, o))))

fiberIdeal := (x, I) -> (
    (S, R) := (ring I, ring x);
    P := workingRing(scalarRing R, numgens S, {VariableBaseName => "Z"});
    trim (map(P, S, generators P | toList(#flatVariables R : 0))) I)
conormalQuotient := (I, J) -> ring J / (J + promote(I, ring J))

fromReesIdeal(reesAlgebra, {Ideal, Module}, (x, I) -> ring I / I)
fromReesIdeal(specialFiberIdeal, {Ideal, Module}, fiberIdeal)
fromReesIdeal(specialFiber, {Ideal, Module}, (x, I) -> (J := fiberIdeal(x, I); ring J / J))
fromReesIdeal(analyticSpread, {Ideal, Module}, (x, I) -> dim fiberIdeal(x, I))
fromReesIdeal(isLinearType, {Ideal, Module}, (x, I) ->
    isSubset(I, ideal matrix(ring I, {select(I_*, f -> f != 0 and sum first exponents f == 1)})))
fromReesIdeal(normalCone, {Ideal}, conormalQuotient)
fromReesIdeal(associatedGradedRing, {Ideal}, conormalQuotient)

-- The leading coefficient of the Hilbert series of the normal cone, graded by the new variables alone.
fromReesIdeal(multiplicity, {Ideal}, (I, J) -> (
    if dim I > 0 then error "expected an ideal of finite colength";
    C := conormalQuotient(I, J);
    leads := first entries leadMonomials gb first flatPresentation C;
    P := workingRing(scalarRing C, #flatVariables C, {});
    initial := monomialIdeal matrix(P, {apply(leads, m -> P_(first exponents m))});
    degree initial))

isReduction = method(Options => reesOptions)
scan({Ideal, Module}, T -> (
    -- J is a reduction if its elements cut the Rees algebra of I down to finitely many degrees.
    isReduction(T, T) := o -> (I, J) -> isSubset(J, I) and (
        rees := reesIdeal(I, overlay(o, {Trim => false}));
        S := ring rees;
        radicalContainment(ideal vars S, rees + ideal(vars S * promote(generators J // generators I, S))));
    isReduction(T, T, RingElement) := o -> (I, J, f) -> isReduction(I, J, o)))

-- As many random combinations of the generators as the analytic spread, if they cut out the origin of the fiber.
minimalReduction = method(Options => append(reesOptions, Tries => 20))
minimalReduction Ideal := o -> given -> (
    I := trim given;
    fiber := specialFiberIdeal I;
    k := scalarRing ring I;
    for attempt from 1 to o.Tries do (
        choice := random(k^(numgens I), k^(dim fiber));
        if dim(fiber + ideal(vars ring fiber * choice)) <= 0 then return ideal(generators I * choice));
    error "found no minimal reduction: try a larger field, or more Tries")

-- Equalities are tested at the origin.
reductionNumber = method()
reductionNumber(Ideal, Ideal) := (I, J) -> (
    (power, origin) := (ideal 1_(ring I), ideal flatVariables ring I);
    for n from 0 do (
        next := trim(power * I);
        if isSubset(next, J * power + origin * next) then return n;
        power = next))

whichGm = method()
whichGm Ideal := I -> (
    f := presentation module I;
    for k from 1 to numgens I - 1 do if (c := codim(I + fittingIdeal(k, f))) <= k then return c;
    infinity)

-- The lowest forms of a standard basis, found by homogenizing with a variable that leads the order.
tangentCone = method(Options => {Strategy => Local})
tangentCone Ideal := o -> I -> viaFlatRing(I, J -> (
    R := ring J;
    S := workingRing(coefficientRing R, numgens R + 1,
        {Degrees => prepend(1, defaultWeights R), MonomialOrder => Eliminate 1});
    homogenized := homogenize((map(S, R, drop(generators S, 1))) generators J, S_0);
    trim ideal (map(R, S, prepend(1, generators R))) leadTerm(1, generators gb homogenized)))
