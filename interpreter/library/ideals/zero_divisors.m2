-- Whether a form divides zero modulo a homogeneous ideal of a flat polynomial ring over a field.

-- The Hilbert series shows this more cheaply than a colon ideal does. J is I, or a section with the same numerator.
keepsSeries := (I, J, f, d) -> poincare(J + f) == (1 - (degreesRing ring I)_d) * poincare I

-- Sections are dense, so larger ones cost more than they save.
mostPoints := 500
mostTerms := 10000

-- Reduction modulo a prime can only raise a Hilbert function, so what is regular after it was regular before.
sectionField := R -> if coefficientRing R === QQ then ZZ/32003 else coefficientRing R
withoutDenominators := f -> if coefficientRing ring f === QQ then
    f * lcm apply(listForm f, (e, c) -> denominator c) else f

-- A function that cuts by general linear forms until only points are left, and what it makes of I. Null unless the
-- forms are a regular sequence, which takes a Cohen-Macaulay ideal.
sectionByPoints := I -> (
    R := ring I;
    if not hasStandardGrading R or dim I < 3 or degree I > mostPoints or char R > 0 and char R < 50 then return;
    if any(listForm numerator reduceHilbert hilbertSeries I, (e, c) -> c < 0) then return;
    (bound, count, draw) := (dependentVariables I, codim I + 1, privateRandom degree I);
    S := R.cache#(symbol isRegularModulo, count) ??= workingRing(sectionField R, count, {});
    there := map(S, R, apply(numgens R, i -> if isMember(i, bound) then S_(position(bound, j -> j == i)) else
        sum(generators S, x -> draw 30000 * x)));
    cut := f -> if binomial(first degree f + count - 1, count - 1) <= mostTerms then there withoutDenominators f;
    images := apply(select(I_*, f -> f != 0), cut);
    if not isMember(null, images) and poincare(J := ideal matrix(S, {images})) == poincare I then (cut, J))

-- A regular sequence of forms stays one in any order, so a form that is regular on the section is regular.
isRegularModulo = (I, f) -> (
    section := I.cache#(symbol isRegularModulo) ??= sectionByPoints I ?? ();
    #section > 0 and (g := section#0 f) =!= null and keepsSeries(I, section#1, g, degree f) or
        keepsSeries(I, I, f, degree f))
