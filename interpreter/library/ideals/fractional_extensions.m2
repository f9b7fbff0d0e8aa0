-- Rings that arise from an affine ring by adjoining fractions.

export {"Index", "idealizer", "makeS2", "ringFromFractions"}

requireAffine = R -> if not R.?FlatMonoid or not isAffineRing R then
    error "expected a commutative algebra of finite type over a field"

fractionNames = (base, stage, count) -> apply(count, i -> new IndexedVariable from {variableName base, (stage, i)})

-- The relations of the fractions that the `variables` stand for. If the fractions and 1 span a ring, these are their
-- syzygies and their multiplication table (de Jong).
fractionRelations := (numerators, f, variables, into, known) -> (
    (row, S) := (matrix {prepend(f, numerators)}, ring known);
    spanning := matrix(S, {prepend(1, variables)});
    (products, rest) := quotientRemainder(symmetricPower(2, matrix {numerators}), f * row);
    linear := ideal(spanning * into syz row);
    if rest != 0 then saturateByElement(known + linear, into f)
    else linear + ideal(first entries symmetricPower(2, matrix {variables}) - first entries(spanning * into products)))

-- The map from R to R[g / f], for g in `numerators`. The new variables come first; `inBlock` makes them greater than
-- all the old ones, which shows the structure of the ring but slows its Gröbner bases.
adjoinFractions = (numerators, f, names, inBlock) -> (
    R := ring f;
    if #numerators == 0 then return id_R;
    (J, up, down) := flatPresentation R;
    P := ring J;
    isPositive := d -> heft P =!= null and dotProduct(d, heft P) > 0;
    fractionDegree := g -> if isPositive(d := degree g - degree f) then d else degree P_0;
    S := (coefficientRing P) makeMonoid overlay(monoidDefaults, {
        Variables => names | P.generatorSymbols, Degrees => apply(numerators, fractionDegree) | degrees P} |
        if inBlock then {MonomialOrder => prepend(GRevLex => #names, toList (options P).MonomialOrder)} else {});
    into := map(S, P, drop(generators S, #names));
    T := S / trim(into J + fractionRelations(numerators, f, take(generators S, #names), into * up, into J));
    map(T, R, drop(generators T, #names)))

-- Elements that generate I along with the `given` ones. Without a grading, mingens may keep some that are not needed.
generatorsBeyond = (I, given) -> (
    found := first entries mingens(I / ideal matrix(ring I, {given}));
    if not isHomogeneous I then for g in reverse found do
        if g % ideal matrix(ring I, {given | delete(g, found)}) == 0 then found = delete(g, found);
    found)

-- The numerators of the fractions with denominator f that generate the endomorphisms of I, apart from 1.
endomorphismNumerators = (I, f) -> generatorsBeyond(f * I : I, {f})

-- The inclusion into the larger ring, and the map of fraction fields back.
withFractionMap := (numerators, f, base, stage) -> (
    R := ring f;
    inclusion := adjoinFractions(numerators, f, fractionNames(base, stage, #numerators), true);
    fractions := apply(numerators, g -> g / f) | apply(flatVariables R, x -> promote(x, frac R));
    (inclusion, map(frac R, frac target inclusion, fractions)))

ringFromFractions = method(Options => {Index => 0, Variable => "w", Verbosity => 0})
ringFromFractions(Matrix, RingElement) := o -> (H, f) -> (
    requireSameRing(H, f);
    requireAffine ring f;
    withFractionMap(flatten entries H, f, o.Variable, o.Index))

export {"AllCodimensions", "Radical", "RadicalCodim1", "SimplifyFractions", "StartWithOneMinor", "Vasconcelos"}
requireClosureStrategies = given -> for name in flatList given do requireStrategy(name,
    {AllCodimensions, Radical, RadicalCodim1, SimplifyFractions, StartWithOneMinor, Vasconcelos})

idealizer = method(Options => {Index => 0, Strategy => {}, Variable => "w", Verbosity => 0})
idealizer(Ideal, RingElement) := o -> (I, f) -> (
    requireSameRing(I, f);
    requireAffine ring I;
    requireClosureStrategies o.Strategy;
    if f % I != 0 or annihilator f != 0 then error "expected a nonzerodivisor in the ideal";
    -- This strategy asks for the endomorphisms of the inverse of I, which may be more.
    if isMember(Vasconcelos, flatList o.Strategy) then I = ideal f : I;
    withFractionMap(endomorphismNumerators(I, f), f, o.Variable, o.Index))

-- The Ext modules of R past the first, over its flat polynomial ring, as their indices and annihilators.
higherExts = R -> (
    (M, c) := (R^1, codim first flatPresentation R);
    apply(toList(c + 1 .. #flatVariables R), i -> (i, extAnnihilator(M, i))))

-- The fractions that are regular away from where R is not Cohen-Macaulay, which has codimension at least 2.
makeS2 = method(Options => {Variable => "w", Verbosity => 0})
makeS2 Ring := o -> R -> (
    requireAffine R;
    exts := higherExts R;
    if any(exts, (i, A) -> codim A == i) then error "expected a ring whose associated primes all have one dimension";
    locus := (last flatPresentation R) intersectAll(ring first flatPresentation R, apply(exts, last));
    f := nonzerodivisorIn trim locus;
    withFractionMap(generatorsBeyond(saturate(ideal f, locus), {f}), f, o.Variable, 0))
