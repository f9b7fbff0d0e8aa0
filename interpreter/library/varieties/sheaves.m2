-- Coherent sheaves, each given by a module over the ring of its variety.

export {
    "CoherentSheaf", "GlobalSectionLimit", "OO", "SaturationMap", "SheafExpression", "SheafOfRings", "TorsionFree",
    "canonicalBundle", "cotangentSheaf", "idealSheaf", "isLocallyFree", "sheaf", "sheafExt", "sheafHom", "tangentSheaf"}

SheafOfRings = new Type of HashTable
CoherentSheaf = new Type of HashTable
SheafOfRings.synonym = "sheaf of rings"
CoherentSheaf.synonym = "coherent sheaf"

sheaf = method()
sheaf(Variety, Ring) := (X, R) -> (
    if R =!= ring X then error "expected the ring of the variety";
    new SheafOfRings from {symbol variety => X, symbol ring => R})
sheaf(Variety, Module) := (X, M) -> (
    if ring M =!= ring X then error "expected a module over the ring of the variety";
    if not isHomogeneous M and isProjective X then error "a sheaf on a projective variety needs a graded module";
    new CoherentSheaf from {symbol variety => X, symbol module => M, symbol cache => new CacheTable})
sheaf(Variety, Ideal) := (X, I) -> sheaf(X, module I)
sheaf Variety := X -> sheaf(X, ring X)
sheaf Ring := Ring ^~ := R -> sheaf(variety R, R)
sheaf Module := Module ^~ := sheaf Ideal := Ideal ^~ := M -> sheaf(variety ring M, M)

-- Packages extend it by installMethod(symbol _, OO, T, f), and likewise with SPACE.
extendedBy := operator -> x ->
    (lookup(operator, OO, class x) ?? error("no method for OO applied to an object of class ", toString class x))(OO, x)
OO = new ScriptedFunctor from {subscript => extendedBy symbol _, argument => extendedBy symbol SPACE}
scan({Variety, Ring}, T -> installMethod(symbol _, OO, T, (O, X) -> sheaf X))
OO.texMath = "{\\mathcal O}"

variety SheafOfRings := variety CoherentSheaf := F -> F.variety
ring SheafOfRings := O -> O.ring
ring CoherentSheaf := F -> sheaf variety F
module SheafOfRings := O -> module ring O
module CoherentSheaf := F -> F.module
isCommutative SheafOfRings := O -> isCommutative ring O
isWellDefined SheafOfRings := O -> ring O === ring variety O
isWellDefined CoherentSheaf := F -> ring module F === ring variety F and
    (not isProjective variety F or isHomogeneous module F)

asSheaf = F -> if instance(F, SheafOfRings) then F^1 else F
commonVariety = (F, G) -> if variety F === variety G then variety F else error "expected sheaves on the same variety"

scan({rank, numgens, degrees, degree, pdim, genus, genera, eulers}, f -> f CoherentSheaf := F -> f module F)
euler CoherentSheaf := F -> hookResult((euler, CoherentSheaf), F) ?? euler module F
codim CoherentSheaf := true >> o -> F -> codim(module F, o)
scan({betti, hilbertPolynomial, annihilator}, f -> f CoherentSheaf := o -> F -> f(module F, o))
scan({super, ambient, cover}, f -> f CoherentSheaf := F -> sheaf(variety F, f module F))

SheafOfRings ^ ZZ := SheafOfRings ^ List := (O, twists) -> sheaf(variety O, (ring O)^twists)
CoherentSheaf ^ ZZ := CoherentSheaf ^ List := (F, twists) -> (ring F)^twists ** F
CoherentSheaf Sequence := (F, twist) -> F^{toList twist}
-- A twist remembers its origin, so that all twists share one resolution.
CoherentSheaf ZZ := (F, n) -> (
    (M, d) := F.cache.untwisted ?? (module F, 0);
    (twisted := F^{{n}}).cache.untwisted = (M, d + n);
    twisted)
SheafOfRings ZZ := SheafOfRings Sequence := (O, twist) -> O^1 twist

CoherentSheaf ++ CoherentSheaf := (F, G) -> sheaf(commonVariety(F, G), module F ++ module G)
CoherentSheaf ** CoherentSheaf := (F, G) -> sheaf(commonVariety(F, G), module F ** module G)
CoherentSheaf / CoherentSheaf := (F, G) -> sheaf(commonVariety(F, G), module F / module G)
CoherentSheaf ^** ZZ := (F, n) -> if n < 0 then (dual F)^**(-n) else sheaf(variety F, (module F)^**n)
CoherentSheaf / Ideal := (F, I) -> sheaf(variety F, module F / I)
Ideal * CoherentSheaf := (I, F) -> sheaf(variety F, I * module F)
tensor(CoherentSheaf, CoherentSheaf) := {} >> o -> (F, G) -> F ** G
directSum CoherentSheaf := F -> directSum(1 : F)
CoherentSheaf.directSum = sheaves -> sheaf(variety sheaves#0, directSum apply(sheaves, module))
components CoherentSheaf := F -> apply(components module F, M -> sheaf(variety F, M))

exteriorPower(ZZ, CoherentSheaf) := o -> (n, F) -> sheaf(variety F, exteriorPower(n, module F, o))
symmetricPower(ZZ, CoherentSheaf) := (n, F) -> sheaf(variety F, symmetricPower(n, module F))
determinant CoherentSheaf := o -> F -> exteriorPower(rank F, F, o)
dual CoherentSheaf := {} >> o -> F -> sheaf(variety F, dual module F)

CoherentSheaf == ZZ := (F, n) -> (
    if n != 0 then error "a sheaf can be compared with no integer but 0";
    if isProjective variety F then dim module F <= 0 else module F == 0)
CoherentSheaf == Module := (F, M) -> F == sheaf(variety F, M)
Module == CoherentSheaf := (M, F) -> F == M
ZZ == CoherentSheaf := (n, F) -> F == n
CoherentSheaf == CoherentSheaf := (F, G) -> variety F === variety G and module prune F == module prune G

minimalPresentation SheafOfRings := prune SheafOfRings := o -> identity
minimalPresentation CoherentSheaf := prune CoherentSheaf := o -> F -> F.cache.minimalPresentation ??= (
    if (found := hookResult((minimalPresentation, CoherentSheaf), (o, F))) =!= null then return found;
    if not isProjective variety F then return sheaf(variety F, minimalPresentation module F);
    P := sheaf(variety F, target(F.cache.SaturationMap = sectionsMap(module F, 0)));
    P.cache.pruningMap = makeSheafMap(P, F, F.cache.SaturationMap);
    P)

-- At each point every Fitting ideal must be zero or the whole ring.
isLocallyFree = method(TypicalValue => Boolean)
isLocallyFree SheafOfRings := O -> true
isLocallyFree CoherentSheaf := F -> (
    (X, M) := (variety F, minimalPresentation module F);
    for r to numgens M - 1 do (
        J := trim fittingIdeal(r, M);
        if sheaf(X, comodule J) == 0 then break;
        if sheaf(X, comodule(J + annihilator J)) != 0 then return false);
    true)

sheafHom = method(Options => options Hom)
sheafExt = indexedFunctor("sheafExt", superscript)
scan({CoherentSheaf, SheafOfRings} ** {CoherentSheaf, SheafOfRings}, (X, Y) -> (
    sheafHom(X, Y) := o -> (F, G) -> sheaf(commonVariety(F, G), Hom(module F, module G, o));
    installDerived(sheafExt, X, Y, (i, F, G) -> sheaf(commonVariety(F, G), Ext^i(module F, module G)))))

sheafOptions := {MinimalGenerators => true, Strategy => null}
finished := (o, F) -> (
    if o.Strategy =!= null then error("the strategy ", o.Strategy, " is not implemented");
    if o.MinimalGenerators then prune F else F)

-- The kernel of the Euler map, modulo the differentials of the equations.
cotangentSheaf = method(Options => sheafOptions)
cotangentSheaf ProjectiveVariety := o -> X -> X.cache#(cotangentSheaf, o) ??= (
    R := ring X;
    if not same degrees R then error "expected variables all of the same degree";
    finished(o, sheaf(X, homology(vars R, map(source vars R, , jacobian R)))))
cotangentSheaf(ZZ, ProjectiveVariety) := o -> (p, X) ->
    X.cache#(cotangentSheaf, p, o) ??= if p == 0 then OO_X^1 else exteriorPower(p, cotangentSheaf(X, o))

tangentSheaf = method(Options => sheafOptions)
tangentSheaf ProjectiveVariety := o -> X -> dual cotangentSheaf(X, o)

canonicalBundle = method(Options => sheafOptions)
canonicalBundle ProjectiveVariety := o -> X -> finished(o, dual dual cotangentSheaf(dim X, X, o))

idealSheaf = method(Options => sheafOptions)
idealSheaf ProjectiveVariety := o -> X -> sheaf ideal X

SheafExpression = new WrapperType of Expression
net SheafExpression := x -> net x#0
texMath SheafExpression := x -> texMath x#0
toString SheafExpression := x -> "sheaf(" | toString x#0 | ")"

expression SheafOfRings := O -> Subscript {OO, expression variety O}

twistExpression := (O, count, degree) -> (
    power := Superscript {expression O, expression count};
    twist := apply(toSequence degree, d -> expression(-d));
    if all(degree, d -> d == 0) then power
    else Adjacent {power, if #twist == 1 then Parenthesize twist#0 else twist})

expression CoherentSheaf := F -> (
    M := module F;
    if not isFreeModule M then return SheafExpression{expression M};
    if numgens M == 0 then return expression 0;
    (ds, start) := (degrees M, 0);
    summands := for i from 1 to #ds list (
        if i < #ds and ds#i === ds#start then continue;
        first(twistExpression(ring F, i - start, ds#start), start = i));
    if #summands == 1 then summands#0 else DirectSum summands)
describe CoherentSheaf := F ->
    Describe Adjacent {Subscript {sheaf, expression variety F}, Parenthesize expression module F}

net SheafOfRings := net CoherentSheaf := F -> net expression F
texMath SheafOfRings := texMath CoherentSheaf := F -> texMath expression F
toString SheafOfRings := toString CoherentSheaf := F -> toString expression F

CoherentSheaf.AfterPrint = F -> (
    M := module F;
    kind := if isFreeModule M then (", free of rank ", numgens M)
        else (if isQuotientModule M then ", quotient of " else if isSubmodule M then ", subsheaf of "
            else ", subquotient of ", ambient F);
    splice("coherent sheaf on ", variety F, kind))
