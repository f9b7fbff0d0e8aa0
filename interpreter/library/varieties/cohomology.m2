-- Local cohomology and the cohomology of coherent sheaves, by local duality over the ambient polynomial ring.

export {"LowerBound", "SumOfTwists", "hh"}

LowerBound = new SelfInitializingType of BasicList
SumOfTwists = new Type of BasicList
SumOfTwists.synonym = "sum of twists"
scan({ZZ, InfiniteNumber}, Bound -> (
    >= Bound := b -> LowerBound {b};
    > Bound := b -> LowerBound {b + 1}))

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
overPolynomialRing := M -> M.cache.overPolynomialRing ??= (
    equations := presentation ring M;
    S := ring equations;
    if degreeLength S != 1 or not isField coefficientRing S or any(degrees S, d -> d#0 <= 0) then
        error "sheaf cohomology is implemented for one positive grading over a field";
    if S === ring M then M else (
        relations := lift(presentation M, S);
        cokernel(relations | target relations ** equations)))

totalWeight := S -> sum(degrees S, first)
lowestDegree := M -> min apply(degrees M, first)

-- The graded dual of the i-th local cohomology of M at the irrelevant ideal.
dualOfLocalCohomology := (i, M) -> M.cache#(symbol dualOfLocalCohomology, i) ??= (
    N := overPolynomialRing M;
    S := ring N;
    if i < 0 or i > numgens S then S^0 else minimalPresentation Ext^(numgens S - i)(N, S^{-totalWeight S}))

-- The degree past which a module of finite length vanishes.
highestDegree := M -> max apply(degrees source basis M, first)

-- A module with the same sheaf as M that holds all its sections, at least from the degree bound on.
globalSections = (M, bound) -> (
    R := ring M;
    M = minimalPresentation(M / saturate(0_R * M, ideal vars R));
    missing := dualOfLocalCohomology(1, M);
    if missing == 0 then return M;
    if dim missing == 0 then bound = -highestDegree missing
    else if bound === -infinity then error "the module of global sections is not finitely generated";
    exponent := 1 - lowestDegree missing - bound;
    if exponent <= 0 then M else minimalPresentation Hom(ideal apply(generators R, x -> x^exponent), M))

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
    if i < 0 then (ring M)^0 else if i == 0 then globalSections(M, bound) else localCohomology(i + 1, M, bound))

cohomology(ZZ, SheafOfRings) := o -> (i, O) -> cohomology(i, O^1, o)
cohomology(ZZ, CoherentSheaf) := o -> (i, F) -> (
    M := module F;
    if not isProjective variety F then return if i == 0 then M else (ring M)^0;
    localDimension := j -> hilbertFunction(-o.Degree, dualOfLocalCohomology(j, M));
    dimension := if i < 0 then 0
        else if i > 0 then localDimension(i + 1)
        else hilbertFunction(o.Degree, M) - localDimension 0 + localDimension 1;
    (coefficientRing ring overPolynomialRing M)^dimension)

scan({CoherentSheaf, SheafOfRings, SumOfTwists}, Sheaf -> cohomology(ZZ, Variety, Sheaf) := o -> (i, X, F) ->
    if variety F === X then cohomology(i, F, o) else error "expected a sheaf on the given variety")

hh = new ScriptedFunctor from {superscript => pq -> new ScriptedFunctor from {argument => X ->
    (lookup(hh, class pq, class X) ?? error "expected a pair of integers and a projective variety")(pq, X)}}
hh(Sequence, ProjectiveVariety) := (pq, X) -> rank cohomology(pq#1, cotangentSheaf(pq#0, X))

-- By Serre duality the terms for p and dim X - p are equal, which spares the costly high exterior powers.
euler ProjectiveVariety := X -> (
    term := p -> (-1)^p * euler cotangentSheaf(p, X, MinimalGenerators => false);
    if isSmooth X then sum(0 .. dim X, (memoize term) @@ (p -> min(p, dim X - p))) else sum(0 .. dim X, term))

-- From the degree bound on, Ext of the sheaves is Ext from a truncation of M that starts so high that the local
-- cohomology of N plays no part (Smith, "Computing global extension modules").
globalExt := (m, M, N, bound) -> (
    if bound === -infinity then error "Ext into a sum of all twists is implemented for locally free sheaves only";
    if m < 0 then return (ring M)^0;
    start := 1 - bound + max(for i to m + 1 list -lowestDegree dualOfLocalCohomology(i, N) - max(0, m - i));
    if start =!= -infinity and start > lowestDegree M then M = truncate(start, M);
    Ext^m(M, N))

scan({CoherentSheaf, SheafOfRings}, Source -> (
    installMethod(Ext, ZZ, Source, SumOfTwists, (m, F, twists) -> (
        commonVariety(F, twists);
        if twists#1#0 === -infinity and isLocallyFree F then return cohomology(m, (sheafHom(F, twists#0))(*));
        minimalPresentation truncate(twists#1#0, globalExt(m, module F, module twists#0, twists#1#0))));
    scan({CoherentSheaf, SheafOfRings}, Target -> (
        installMethod(Ext, ZZ, Source, Target, (m, F, G) -> (
            (X, N) := (commonVariety(F, G), module G);
            if not isProjective X then return Ext^m(module F, N);
            (coefficientRing ring overPolynomialRing N)^(hilbertFunction(0, globalExt(m, module F, N, 0)))));
        Hom(Source, Target) := o -> (F, G) -> Ext^0(F, G)))))
