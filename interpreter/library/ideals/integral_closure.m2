-- The normalization of an affine domain, by the criterion of Grauert and Remmert: a ring is normal if and only if it
-- is the endomorphism ring of a radical ideal that vanishes where it is singular.

export {"Keep", "conductor", "icFractions", "icMap", "integralClosure", "isNormal"}

-- The ring with the fractions g / f adjoined, for g in `numerators`, and the map to it.
adjoinFractions := (R, numerators, f, names) -> (
    (J, up, down) := flatPresentation R;
    P := ring J;
    fractionDegrees := apply(numerators, g -> degree g - degree f);
    isGraded := isHomogeneous R and all(append(numerators, f), isHomogeneous) and heft P =!= null and
        all(fractionDegrees, d -> dotProduct(d, heft P) > 0);
    S := (coefficientRing P) makeMonoid overlay(monoidDefaults, {
        Variables => names | P.generatorSymbols, Degrees => if isGraded then fractionDegrees | degrees P});
    into := map(S, P, drop(generators S, #names));
    cleared := into J + ideal apply(#names, i -> S_i * into up f - into up numerators#i);
    T := S / saturate(cleared, into up f);
    map(T, R, drop(generators T, #names)))

simplest := I -> first sort(select(I_*, f -> f != 0), f -> (degree f, size f))

singularIdeal := R -> (
    (J, up, down) := flatPresentation R;
    singular := down minors(codim J, jacobian J);
    if singular == 0 then error "expected a domain that is generically smooth" else singular)

-- For a radical ideal that vanishes where its ring is not normal: null if the ring is normal, and otherwise integral
-- fractions that are not in it, as their numerators and their denominator.
missingFractions := locus -> if locus != 1 then (
    f := simplest locus;
    numerators := first entries mingens((f * locus : locus) / ideal f);
    if #numerators > 0 then (numerators, f))

requireAffineDomain := R -> if not isAffineRing R or not isPrime ideal 0_R then error "expected an affine domain"

isNormal = method(TypicalValue => Boolean)
isNormal Ring := R ->
    isField R or R === ZZ or (requireAffineDomain R; missingFractions radical singularIdeal R === null)

integralClosure = method(Options => {Keep => null, Limit => infinity, Strategy => {}, Variable => "w", Verbosity => 0})
integralClosure Ring := o -> R -> R.cache#(integralClosure, o) ??= (
    requireAffineDomain R;
    (inclusion, fractions, name) := (id_R, apply(flatVariables R, x -> promote(x, frac R)), variableName o.Variable);
    locus := singularIdeal R;
    kept := apply(o.Keep ?? flatVariables R, baseName);
    for round from 0 when round < o.Limit do (
        T := target inclusion;
        (numerators, f) := missingFractions(locus = radical locus) ?? break;
        asFraction := map(frac R, T, fractions);
        fractions = apply(numerators, g -> asFraction g / asFraction f) | fractions;
        names := apply(#numerators, i -> new IndexedVariable from {name, (round, i)});
        extension := adjoinFractions(T, numerators, f, names);
        -- Variables that have become superfluous are dropped, unless they are to be kept.
        U := target extension;
        minimalPresentation(U, Exclude => positions(U.generatorSymbols, x -> isMember(x, kept)));
        fractions = apply((target U.minimalPresentationMap).generatorSymbols, x -> fractions#(U.index#x));
        extension = U.minimalPresentationMap * extension;
        (inclusion, locus) = (extension * inclusion, extension locus));
    (R.icMap, R.icFractions) = (inclusion, fractions);
    target inclusion)

icMap = method()
icMap Ring := R -> (if not R.?icMap then integralClosure R; R.icMap)
icFractions = method()
icFractions Ring := R -> (icMap R; R.icFractions)

conductor = method()
conductor RingMap := phi -> (
    (M, spanning, coordinates) := pushFwd phi;
    annihilator cokernel coordinates 1_(target phi))
conductor Ring := R -> conductor icMap R
