-- Rees algebras, their special fibers, and reductions.

export {
    "PlaneCurveSingularities", "Trim", "analyticSpread", "expectedReesIdeal", "isLinearType", "isReduction",
    "jacobianDual", "minimalReduction", "reductionNumber", "reesAlgebra", "reesAlgebraIdeal" => "reesIdeal",
    "reesIdeal", "specialFiber", "specialFiberIdeal", "symmetricAlgebraIdeal", "symmetricKernel", "versalEmbedding",
    "whichGm"}

versalEmbedding = method(TypicalValue => Matrix)
versalEmbedding Module := M -> (f := transpose syz transpose presentation M; map(target f, M, f))
versalEmbedding Ideal := I -> versalEmbedding module I

symmetricAlgebraIdeal = method(Options => {VariableBaseName => "w"})
symmetricAlgebraIdeal Module := symmetricAlgebraIdeal Ideal := o -> x -> (
    S := symmetricAlgebra(cover module x, o);
    ideal(vars S * promote(presentation module x, S)))

symmetricKernel = method(TypicalValue => Ideal, Options => {Variable => "w"})
symmetricKernel Matrix := o -> f -> (
    if not all(degree f, zero) then f = map(target f, source f ** (ring f)^{-degree f}, f, Degree => 0 * degree f);
    S := symmetricAlgebra(source f, VariableBaseName => o.Variable);
    trim kernel symmetricAlgebra(symmetricAlgebra target f, S, f))

-- The matrix psi with T phi = X psi.
jacobianDual = method(TypicalValue => Matrix, Options => {Variable => "w"})
jacobianDual(Matrix, Matrix, Matrix) := o -> (phi, X, T) -> (
    if numColumns T != numRows phi then error "expected as many variables as the matrix has rows";
    forms := T * promote(phi, ring T);
    (psi, rest) := quotientRemainder(forms, promote(X, ring T));
    if rest != 0 then error "expected the entries of the first matrix to lie in the ideal of the second";
    psi)
jacobianDual Matrix := o -> phi ->
    jacobianDual(phi, vars ring phi, vars symmetricAlgebra(target phi, VariableBaseName => o.Variable))

withJacobianDual := (M, name) -> (
    (phi, I) := (presentation M, symmetricAlgebraIdeal(M, VariableBaseName => name));
    X := if flatten phi % ideal vars ring M == 0 then vars ring M else generators trim ideal flatten phi;
    if X == 0 then I else I + minors(numColumns X, jacobianDual(phi, X, vars ring I)))
expectedReesIdeal = method(TypicalValue => Ideal)
expectedReesIdeal Ideal := expectedReesIdeal Module := x -> trim withJacobianDual(module x, "w")

-- Each function takes the options of saturate, which apply if it is given an element to saturate by, and some more.
reesDefaults := new OptionTable from {Jacobian => false, Trim => true, Variable => "w"}
reesOptionsWith = names -> overlay(options saturate, apply(names, name -> name => reesDefaults#name))
saturationOptions = o -> applyPairs(options saturate, (name, default) -> (name, o#name))

(reesIdeal, specialFiber, specialFiberIdeal) =
    apply(3 : {Jacobian, Trim, Variable}, names -> method(Options => reesOptionsWith names))
reesAlgebra = method(Options => reesOptionsWith {Jacobian, Variable})
(analyticSpread, isLinearType) = apply(2 : {}, names -> method(Options => reesOptionsWith names))

asTrimmedModule := (x, o) -> if o.Trim then trim module x else module x
reesIdeal Ideal := reesIdeal Module := o -> x -> (
    M := asTrimmedModule(x, o);
    if instance(x, Module) and numgens M == numgens x then M = x;
    inclusion := if isIdeal M and isFlatPolynomialRing ring M then generators M else versalEmbedding M;
    symmetricKernel(asGenerators inclusion, Variable => o.Variable))
reesIdeal(Ideal, RingElement) := reesIdeal(Module, RingElement) := o -> (x, f) -> (
    M := asTrimmedModule(x, o);
    I := if o.Jacobian then withJacobianDual(M, o.Variable)
        else symmetricAlgebraIdeal(M, VariableBaseName => o.Variable);
    saturate(I, promote(f, ring I), saturationOptions o))

-- Installs a function of an ideal or module, and perhaps a nonzerodivisor, in terms of it and its Rees ideal.
fromReesIdeal = (f, types, compute) -> scan(types, T -> (
    f T := o -> x -> compute(x, reesIdeal(x, o));
    f(T, RingElement) := o -> (x, g) -> compute(x, reesIdeal(x, g, o))))

fiberOf := (x, I) -> (
    (S, R) := (ring I, ring x);
    P := workingRing(scalarRing R, numgens S, {Variables => S.generatorSymbols});
    trim (map(P, S, generators P | toList(#flatVariables R : 0))) I)
asRingOfZeros := I -> ring I / I

fromReesIdeal(reesAlgebra, {Ideal, Module}, (x, I) -> asRingOfZeros I)
fromReesIdeal(specialFiberIdeal, {Ideal, Module}, fiberOf)
fromReesIdeal(specialFiber, {Ideal, Module}, asRingOfZeros @@ fiberOf)
fromReesIdeal(analyticSpread, {Ideal, Module}, dim @@ fiberOf)
fromReesIdeal(isLinearType, {Ideal, Module}, (x, I) ->
    isSubset(I, ideal matrix(ring I, {select(I_*, f -> f != 0 and sum first exponents f == 1)})))

-- Forms of one degree generate the fiber themselves. Macaulay2 then calls the variables Z, and keeps all the forms.
specialFiberIdeal Ideal := o -> I -> (
    R := ring I;
    if isHomogeneous I and isAffineRing R and degreeLength R == 1 and heft R =!= null and same degrees I and I != 1
    then trim kernel map(R, workingRing(scalarRing R, numgens I, {VariableBaseName => "Z"}), I_*)
    else fiberOf(I, reesIdeal(I, o)))
analyticSpread Ideal := o -> I -> dim specialFiberIdeal I
specialFiber Ideal := o -> I -> asRingOfZeros specialFiberIdeal(I, o)

isReduction = method(TypicalValue => Boolean, Options => reesOptionsWith {Variable})
-- J is a reduction if its elements cut the Rees algebra of I down to finitely many degrees.
cutsDown := (I, J, rees) -> (
    S := ring rees;
    radicalContainment(ideal vars S, rees + ideal(vars S * promote(generators J // generators I, S))))
scan({Ideal, Module}, T -> (
    isReduction(T, T) := o -> (I, J) -> isSubset(J, I) and cutsDown(I, J, reesIdeal(I, o, Trim => false));
    isReduction(T, T, RingElement) := o -> (I, J, f) ->
        isSubset(J, I) and cutsDown(I, J, reesIdeal(I, f, o, Trim => false))))

-- As many random combinations of the generators as the analytic spread, if they cut out the origin of the fiber.
minimalReduction = method(TypicalValue => Ideal, Options => overlay(options saturate, {Tries => 20}))
minimalReduction Ideal := o -> I -> (
    fiber := specialFiberIdeal(I, Trim => false);
    k := scalarRing ring I;
    for attempt from 1 to o.Tries do (
        choice := random(k^(numgens I), k^(dim fiber));
        if dim(fiber + ideal(vars ring fiber * choice)) <= 0 then return ideal(generators I * choice));
    error "found no minimal reduction: try a larger field, or more Tries")

-- Equalities are tested at the origin.
reductionNumber = method()
reductionNumber(Ideal, Ideal) := (I, J) -> (
    refuse := () -> error "expected the second ideal to be a reduction of the first";
    if not isSubset(J, I) then refuse();
    (power, origin) := (ideal 1_(ring I), ideal flatVariables ring I);
    for n from 0 do (
        next := trim(power * I);
        if isSubset(next, J * power + origin * next) then return n;
        -- The Rees algebra is costly, so it is asked only once the search seems endless.
        if n == 8 and not cutsDown(I, J, (rees := reesIdeal(I, Trim => false); rees + promote(origin, ring rees)))
        then refuse();
        power = next))

whichGm = method()
whichGm Ideal := I -> (
    f := presentation module I;
    for k from 1 to numgens I - 1 do if (c := codim(I + fittingIdeal(k, f))) <= k then return c;
    infinity)
