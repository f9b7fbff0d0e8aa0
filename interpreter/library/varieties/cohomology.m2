-- Local cohomology and the cohomology of coherent sheaves, by local duality over the ambient polynomial ring.

export {"LowerBound", "SumOfTwists", "hh"}

LowerBound = new SelfInitializingType of BasicList
SumOfTwists = new Type of BasicList
SumOfTwists.synonym = "sum of twists"
scan({ZZ, InfiniteNumber}, Bound -> (
    >= Bound := b -> LowerBound {b};
    > Bound := b -> LowerBound {b + 1}))
>= List := b -> LowerBound {b}

CoherentSheaf LowerBound := SheafOfRings LowerBound := (F, bound) -> new SumOfTwists from {asSheaf F, bound}
CoherentSheaf(*) := SheafOfRings(*) := F -> F(>= -infinity)
variety SumOfTwists := twists -> variety twists#0
ring SumOfTwists := twists -> ring twists#0
isLocallyFree SumOfTwists := twists -> isLocallyFree twists#0

expression SumOfTwists := twists -> Adjacent {expression twists#0,
    if twists#1#0 === -infinity then hold symbol (*) else Parenthesize RowExpression {">= ", expression twists#1#0}}
net SumOfTwists := twists -> net expression twists
toString SumOfTwists := twists -> toString expression twists
texMath SumOfTwists := twists -> texMath expression twists

-- The same module over the polynomial ring that its own ring is a quotient of.
flattenModule = M -> M.cache.flattenModule ??= (
    equations := presentation ring M;
    if ring equations === ring M then M else (
        lifted := lift(presentation M, ring equations);
        cokernel(lifted | target lifted ** equations)))
overPolynomialRing = M -> (
    S := ring(N := flattenModule M);
    if degreeLength S != 1 or not isField coefficientRing S or any(degrees S, d -> d#0 <= 0) then
        error "sheaf cohomology is implemented for one positive grading over a field";
    N)

groundField = M -> coefficientRing ring overPolynomialRing M
totalWeight := S -> sum(degrees S, first)

-- The graded dual of the i-th local cohomology of M at the irrelevant ideal.
dualOfLocalCohomology = (i, M) -> M.cache#("local cohomology", i) ??= (
    N := overPolynomialRing M;
    S := ring N;
    if i < 0 or i > numgens S then S^0 else minimalPresentation Ext^(numgens S - i)(N, S^{-totalWeight S}))

ontoPruned := f -> inverse (minimalPresentation target f).cache.pruningMap * f

-- The map to a module with the same sheaf as M that holds all its sections, at least from the degree bound on.
sectionsMap = (M, bound) -> (
    R := ring M;
    onto := ontoPruned inducedMap(M / saturate(0_R * M, ideal vars R), M, Verify => false);
    missing := dualOfLocalCohomology(1, N := target onto);
    if missing == 0 then return onto;
    if dim missing == 0 then bound = -highestDegree missing
    else if bound === -infinity then error "the module of global sections is not finitely generated";
    exponent := 1 - lowestDegree missing - bound;
    if exponent <= 0 then return onto;
    powers := ideal apply(generators R, x -> x^exponent);
    ontoPruned inducedMap(Hom(powers, N), N, transpose generators powers ** N, Verify => false) * onto)

localCohomology := (i, M, bound) -> (
    E := dualOfLocalCohomology(i, M);
    S := ring E;
    if bound =!= -infinity then E = E / truncate(1 - bound, E)
    else if dim E > 0 then error "the cohomology module is not finitely generated";
    minimalPresentation(Ext^(numgens S)(E, S^{-totalWeight S}) ** ring M))

cohomology(ZZ, Module) := Module => o -> (i, M) -> (
    if not isHomogeneous M then error "expected a homogeneous module";
    localCohomology(i, M, o.Degree))

cohomology(ZZ, SumOfTwists) := o -> (i, twists) -> (
    (M, bound) := (module twists#0, twists#1#0);
    if not isProjective variety twists then error "expected a sheaf on a projective variety";
    if i < 0 then (ring M)^0 else if i == 0 then target sectionsMap(M, bound) else localCohomology(i + 1, M, bound))

-- A Gröbner basis is needed only up to the degree that is asked for.
dimensionOfCokernel := (d, f) -> hilbertFunction(d,
    if hasStandardGrading ring f then cokernel leadMonomials gb(f, DegreeLimit => d)
    else cokernel f)

-- The dimension of the local cohomology in one degree. It follows from Hilbert functions of the cokernels in the dual
-- resolution, so no kernel is computed.
localDimension := (i, M, d) -> (
    N := overPolynomialRing M;
    (C, j, e) := (freeResolution minimalPresentation N, numgens ring N - i, -d - totalWeight ring N);
    if hilbertFunction(e, dual C_j) == 0 then return 0;
    cokernelAt := k -> dimensionOfCokernel(e, C.cache#(transpose, k) ??= transpose C.dd_k);
    cokernelAt j + cokernelAt(j + 1) - hilbertFunction(e, dual C_(j + 1)))

cohomology(ZZ, SheafOfRings) := o -> (i, O) -> cohomology(i, O^1, o)
cohomology(ZZ, CoherentSheaf) := o -> (i, F) -> (
    M := module F;
    if not isProjective variety F then return if i == 0 then M else (ring M)^0;
    (N, d) := F.cache.untwisted ?? (M, 0);
    dimension := if i < 0 then 0
        else if i > 0 then localDimension(i + 1, N, d)
        else hilbertFunction(d, N) - localDimension(0, N, d) + localDimension(1, N, d);
    (groundField N)^dimension)

-- In positive degrees, this is the transpose of a map of Ext modules, in which the domain is as good as the module.
cohomology(ZZ, SheafMap) := Matrix => o -> (i, f) -> (
    (W, V) := (cohomology(i, target f), cohomology(i, source f));
    if W == 0 or V == 0 then return map(W, V, 0);
    if i == 0 then return map(W, V, strandOf(0, matrix prune f));
    S := ring overPolynomialRing module source f;
    dualOf := g -> transpose strandOf(0, Ext^(numgens S - i - 1)(
        map(overPolynomialRing target g, overPolynomialRing source g, lift(cover g, S)), S^{-totalWeight S}));
    map(W, V, if isWhole f then dualOf f.map else dualOf f.map * inverse dualOf inclusionOfDomain f))

scan({CoherentSheaf, SheafOfRings, SumOfTwists, SheafMap}, Sheaf ->
    scan({Variety, AffineVariety, ProjectiveVariety}, Kind -> cohomology(ZZ, Kind, Sheaf) := o -> (i, X, F) ->
        if variety F === X then cohomology(i, F, o) else error "expected a sheaf on the given variety"))

hh = new ScriptedFunctor from {superscript => pq -> new ScriptedFunctor from {argument => X ->
    (lookup(hh, class pq, class X) ?? error "expected a pair of integers and a projective variety")(pq, X)}}
hh(Sequence, ProjectiveVariety) := (pq, X) -> rank cohomology(pq#1, cotangentSheaf(pq#0, X))

-- By Serre duality the terms for p and dim X - p are equal, which spares the costly high exterior powers.
euler ProjectiveVariety := X -> (
    term := p -> (-1)^p * euler cotangentSheaf(p, X, MinimalGenerators => false);
    if isSmooth X then sum(0 .. dim X, (memoize term) @@ (p -> min(p, dim X - p))) else sum(0 .. dim X, term))
