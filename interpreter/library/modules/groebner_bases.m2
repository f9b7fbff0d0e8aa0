-- Gröbner bases, and the division and syzygies that come from them.

export {
    "GroebnerBasisOptions", "divideByVariable", "forceGB", "gb", "gbRemove", "gbSnapshot", "gbTrace", "getChangeMatrix",
    "groebnerBasis", "leadComponent", "MGBOptions", "modulo", "quotient", "quotient'", "quotientRemainder'",
    "remainder", "remainder'", "selectInSubring", "sortColumns", "syz"}

GroebnerBasisOptions = new Type of OptionTable
GroebnerBasis.synonym = "Gröbner basis"
gbTrace = 0
exportMutable "gbTrace"

gbDefaults := new OptionTable from {
    Algorithm => Inhomogeneous, BasisElementLimit => infinity, ChangeMatrix => false, CodimensionLimit => infinity,
    DegreeLimit => {}, GBDegrees => null, HardDegreeLimit => null, Hilbert => null, MaxReductionCount => 10,
    PairLimit => infinity, StopBeforeComputation => false, StopWithMinimalGenerators => false, Strategy => {},
    SubringLimit => infinity, Syzygies => false, SyzygyLimit => infinity, SyzygyRows => infinity}
countLimits := {BasisElementLimit, CodimensionLimit, PairLimit, SubringLimit, SyzygyLimit}

heftOfDegree := (R, d) -> (d = asDegree(R, d); if heft R === null then first d else dotProduct(d, heft R))

limitsOf := (R, o) -> (
    degreeLimits := select({o.DegreeLimit, o.HardDegreeLimit}, d -> d =!= null and d =!= {} and d =!= infinity);
    hashTable join(
        for key in countLimits list if o#key === infinity then continue else (key, o#key),
        if #degreeLimits > 0 then {(DegreeLimit, min apply(degreeLimits, d -> heftOfDegree(R, d)))} else {},
        if o.StopWithMinimalGenerators then {(StopWithMinimalGenerators, true)} else {}))

requireBasisStrategy = strategy -> if strategy =!= {} then
    scan(flatList strategy, name -> requireStrategy(name, {LongPolynomial, Sort, UseSyzygies, "Buchberger"}))

-- These options choose a way to the basis, and the engine chooses its own.
checkHints := o -> (
    requireBasisStrategy o.Strategy;
    if not isMember(o.Algorithm, {Inhomogeneous, Homogeneous, Homogeneous2, Sugarless, LinearAlgebra, Toric}) then
        error("unknown Algorithm ", toString o.Algorithm);
    if not instance(o.MaxReductionCount, ZZ) then error "expected option MaxReductionCount to be an integer";
    if o.?Hilbert and o.Hilbert =!= null and not instance(o.Hilbert, RingElement) then
        error "expected option Hilbert to be the numerator of a Hilbert series";
    if o.GBDegrees === null then return;
    if not all(flatList o.GBDegrees, w -> instance(w, ZZ)) then error "expected option GBDegrees to list integers";
    if o.DegreeLimit =!= {} or o.HardDegreeLimit =!= null then
        error "a limit on the degree is not implemented with the option GBDegrees")

register := (f, computation, rows, hasSyzygies) -> (
    G := new GroebnerBasis from {
        symbol ring => ring f, symbol target => target f, symbol RawComputation => computation,
        SyzygyRows => rows, Syzygies => hasSyzygies, symbol status => "not started"};
    f.cache.groebnerBases = prepend(G, f.cache.groebnerBases ?? {});
    G)

-- A computation already begun for f that keeps as many rows of the change matrix as are wanted.
suitableBasis := (f, rows, wantsSyzygies) -> (
    for G in f.cache.groebnerBases ?? {} do
        if (rows == 0 or G.SyzygyRows == rows) and (G.Syzygies or not wantsSyzygies) then return G)

gb = method(TypicalValue => GroebnerBasis, Options => gbDefaults)
gb Matrix := o -> f -> (
    if not isBetweenFreeModules f then return gb(image f, o);
    if (scalarRing ring f).?lacksGroebnerBases then error "Gröbner bases over this kind of ring are not implemented";
    checkHints o;
    rows := if o.ChangeMatrix or o.Syzygies then min(o.SyzygyRows, numColumns f) else 0;
    -- A change matrix without rows must still be asked for.
    G := (if rows > 0 or not o.ChangeMatrix then suitableBasis(f, rows, o.Syzygies)) ?? register(f,
        engineStartBasis(f, numColumns f, (o.ChangeMatrix, o.Syzygies), rows, o.Strategy === "Buchberger"), rows,
            o.Syzygies);
    if G.status =!= "done" and not o.StopBeforeComputation then (
        limits := limitsOf(ring f, o);
        remove(G, symbol generators);
        engineRunBasis(G.RawComputation, limits);
        G.status = if engineIsComplete G.RawComputation then "done" else toString first sort keys limits;
        G.DegreeLimit = limits.DegreeLimit ?? null);
    G)
gb Module := o -> M -> gb(spanningColumns M, overlay(o, {SyzygyRows => min(o.SyzygyRows, numgens M)}))

new GroebnerBasis from (Matrix, GroebnerBasisOptions, OptionTable) := (T, f, kind, o) ->
    gb(f, new OptionTable from kind, o, StopBeforeComputation => true)

ring GroebnerBasis := G -> G.ring
target GroebnerBasis := G -> G.target
intoTarget := (G, entries) -> (f := freeMap entries; mapBetween(G.target, source f, f))
generators GroebnerBasis := o -> G -> G.generators ??= intoTarget(G, engineBasis G.RawComputation)
leadTerm GroebnerBasis := G -> G.marks ?? leadTerm generators G
leadTerm(ZZ, GroebnerBasis) := (n, G) -> leadTerm(n, generators G)
leadMonomials = G -> intoTarget(G, engineLeadMonomials G.RawComputation)
subringBasis = G -> intoTarget(G, engineSubringBasis G.RawComputation)
GroebnerBasis == GroebnerBasis := (G, H) -> generators G == generators H
getChangeMatrix = method()
getChangeMatrix GroebnerBasis := G -> freeMap engineChangeMatrix G.RawComputation

toString GroebnerBasis := net GroebnerBasis := G -> "GroebnerBasis[" | status G | "]"
status GroebnerBasis := o -> G -> (
    reached := if G.status === "not started" then -1 else G.DegreeLimit ?? (
        columnDegrees := degrees source leadMonomials G;
        if degreeLength ring G == 0 then 0 else max prepend(0, apply(columnDegrees, d -> heftOfDegree(ring G, d))));
    concatenate("status: ", G.status, "; ",
        if G.status === "done" then "S-pairs encountered" else
            "all S-pairs handled", " up to degree ", toString reached))
texMath GroebnerBasis := G -> texMath toString G
mathML GroebnerBasis := G -> mathML toString G
html GroebnerBasis := G -> html GroebnerBasis | "[" | status G | "]"

forceGB = method(Options => {ChangeMatrix => null, MinimalMatrix => null, SyzygyMatrix => null})
forceGB Matrix := o -> f -> (
    if not isBetweenFreeModules f then error "expected a map between free modules";
    computation := engineForceBasis(f, o.MinimalMatrix, o.ChangeMatrix, o.SyzygyMatrix);
    G := register(f, computation, if o.ChangeMatrix === null then numColumns f else 0, o.SyzygyMatrix =!= null);
    (G.status, G.DegreeLimit) = ("done", 0);
    if o.SyzygyMatrix =!= null then f.cache#(syz, numColumns f) = o.SyzygyMatrix;
    G)

gbRemove = method()
gbRemove Matrix := f -> (remove(f.cache, symbol groebnerBases);)
gbRemove Module := M -> gbRemove spanningColumns M
gbSnapshot = method()
gbSnapshot Matrix := gbSnapshot Module := x -> generators gb(x, StopBeforeComputation => true)

-- Each strategy names an algorithm of the F4 family, which is what gb chooses where it can.
groebnerBasis = method(Options => {Strategy => null, MGBOptions => {}})
groebnerBasis Matrix := groebnerBasis Module := o -> x -> (
    if not isMember(o.Strategy, {null, "F4", "MGB"}) then error "expected Strategy to be \"F4\" or \"MGB\"";
    generators gb x)

syz = method(Options => select(pairs gbDefaults, (key, x) -> not isMember(key,
    {ChangeMatrix, CodimensionLimit, Hilbert, StopWithMinimalGenerators, SubringLimit, Syzygies})) / ((key, x) ->
        key => x))
syz GroebnerBasis := o -> G -> freeMap engineSyzygies G.RawComputation
syz Matrix := o -> f -> (
    if not isBetweenFreeModules f then error "expected map between free modules";
    checkHints o;
    if (found := hookResult((syz, Matrix), (o, f))) =!= null then found
    else if instance(ring f, InexactField) then -nullSpace f
    else if #limitsOf(ring f, overlay(gbDefaults, pairs o)) > 0 or o.StopBeforeComputation or o.Strategy =!= {} then
        syz gb(f, o, Syzygies => true)
    else (rows := min(o.SyzygyRows, numColumns f); f.cache#(syz, rows) ??=
        (if ring f === ZZ and rows == numColumns f then engineIntegerKernel f) ?? freeMap engineKernel(f, rows)))

modulo = method(Options => options syz)
modulo(Matrix, Nothing) := o -> (f, nothing) -> syz(f, o)
modulo(Nothing, Matrix) := o -> (nothing, g) -> g
modulo(Matrix, Matrix) := o -> (f, g) -> (
    if numRows f != numRows g then error "expected maps with the same target";
    found := syz(f | g, o, SyzygyRows => numColumns f);
    map(source f, source found, found))

kernelUpTo = (f, limit) -> (
    (M, N) := (target f, source f);
    if f.?RingMap then return subquotient(N, relationsOverSource(f.RingMap, f, N), null);
    if f == 0 then return N;
    found := modulo(inAmbient(M, f), M.relations ?? null, DegreeLimit => limit);
    subquotient(ambient N, inAmbient(N, found), N.relations ?? null))
-- The limits are for ring maps: Macaulay2 gives the whole kernel of a matrix whatever they are.
kernel Matrix := Module => o -> f -> (
    if o.Strategy =!= null then requireBasisStrategy o.Strategy;
    f.cache.kernel ??= kernelUpTo(f, {}))
kernel RingElement := o -> f -> kernel(matrix f, o)

-- Division.

Matrix % GroebnerBasis := (f, G) -> (
    f = over(ring G, f);
    if G.?markedRemainder then return G.markedRemainder f;
    mapBetween(target f, source f, engineWithDegree(engineRemainder(f, G.RawComputation), degree f)))
quotientRemainder(Matrix, GroebnerBasis) := (f, G) -> (
    if G.?marks then error "quotients by a marked Gröbner basis are not implemented";
    f = over(ring G, f);
    (q, r) := engineQuotientRemainder(f, G.RawComputation);
    (map(target freeMap q, source f, freeMap q, Degree => degree f),
        mapBetween(target f, source f, engineWithDegree(r, degree f))))
Matrix // GroebnerBasis := (f, G) -> first quotientRemainder(f, G)

requireSameTarget := (f, g) -> (
    if numRows f != numRows g or not (isFreeModule target f and isFreeModule target g or target f == target g) then
        error "expected maps with the same target")

dividing := (afterHook, byBasis) -> (f, g) -> (
    (f, g) = overOneRing(f, g);
    requireSameTarget(f, g);
    if (found := hookResult((remainder, Matrix, Matrix), (f, g))) =!= null then afterHook found
    else byBasis(f, gb if isFreeModule target f then cover g else cover g | presentation target g))
Matrix % Matrix := dividing(identity, (f, G) -> f % G)
reducesToZero = dividing(r -> r == 0, (f, G) ->
    if G.?markedRemainder then f % G == 0 else engineContains(f, G.RawComputation))
Matrix // Matrix := (f, g) -> (
    (f, g) = overOneRing(f, g);
    requireSameTarget(f, g);
    if (hooked := hookResult((quotient, Matrix, Matrix), (options quotient, f, g))) =!= null then return hooked;
    M := target g;
    columns := if isFreeModule M then cover g else g.cache.spanningColumns ??= inAmbient(M, g) | relations M;
    found := inAmbient(target f, f) // gb(columns, ChangeMatrix => true, SyzygyRows => numColumns g);
    h := map(source g, source f, found, Degree => degree f - degree g);
    if isFreeModule source f or isWellDefined h then h else factorThrough(f, g))
quotientRemainder(Matrix, Matrix) := (f, g) -> (q := f // g; (q, f - g * q))

-- Where lifting the generators one by one does not respect their relations, the division is done in Hom.
factorThrough = (f, g) -> (
    found := homomorphism(homomorphism'(f, MinimalGenerators => false) // Hom(source f, g, MinimalGenerators => false));
    map(source g, source f, found, Degree => degree f - degree g))

quotient = method(Options => {
    BasisElementLimit => infinity, DegreeLimit => {}, MinimalGenerators => true, PairLimit => infinity,
        Strategy => null})
quotient(Matrix, Matrix) := quotient(Matrix, GroebnerBasis) := o -> (f, g) -> (
    requireStrategy(o.Strategy, {null, Default, Local, "Reflexive"});
    f // g)
remainder = method()
remainder(Matrix, Matrix) := remainder(Matrix, GroebnerBasis) := (f, g) -> f % g
quotient' = method(Options => options quotient)
quotient'(Matrix, Matrix) := o -> (f, g) -> (
    if isBetweenFreeModules f and isBetweenFreeModules g then transpose(transpose f // transpose g)
    else (
        h := homomorphism(homomorphism'(f, MinimalGenerators => false) // Hom(g, target f, MinimalGenerators => false));
        map(target f, target g, h, Degree => degree f - degree g)))
Matrix \\ Matrix := (g, f) -> quotient'(f, g)
remainder' = method()
remainder'(Matrix, Matrix) := (f, g) -> transpose(transpose f % transpose g)
quotientRemainder' = method()
quotientRemainder'(Matrix, Matrix) := (f, g) -> (quotient'(f, g), remainder'(f, g))

Matrix % Module := (f, M) -> f % gb M
scan({RingElement, Number}, Scalar -> (
    Scalar % GroebnerBasis := (c, G) -> (matrix(ring G, c) % G)_(0, 0);
    Scalar // GroebnerBasis := (c, G) -> c * id_(target G) // G;
    Scalar % Matrix := (c, f) -> if numRows f == 1 then c % gb f else c * id_(target f) % f;
    Scalar // Matrix := (c, f) -> c * id_(target f) // f;
    Matrix % Scalar := (f, c) -> f % (c * id_(target f));
    Matrix // Scalar := (f, c) -> f // (c * id_(target f))))

-- Lead terms.

leadTerm Matrix := f -> mapBetween(target f, source f, engineLeadTerms f)
leadTerm(ZZ, Matrix) := (n, f) ->
    if n < 0 or not (ring f).?FlatMonoid then leadTerm f else mapBetween(target f, source f, engineInitialForms(n, f))
leadTerm Vector := v -> vector leadTerm matrix v
leadTerm(ZZ, Vector) := (n, v) -> vector leadTerm(n, matrix v)
leadComponent = method()
-- Despite the name, this is the last row that is not zero, whatever the order.
leadComponent Matrix := f -> nonnull engineLastRows f
leadComponent Vector := v -> first engineLastRows matrix v

selectInSubring = method()
selectInSubring(ZZ, Matrix) := (n, f) -> f_(engineColumnsInSubring(n, f))

direction := x -> (
    if x === Ascending then 1 else if x === Descending then -1 else if x === null then 0
    else error "expected Ascending, Descending or null")
sortColumns = method(Options => {DegreeOrder => null, MonomialOrder => Ascending})
sortColumns Matrix := o -> f -> engineColumnOrder(f, direction o.DegreeOrder, direction o.MonomialOrder)
sort Matrix := o -> f -> f_(sortColumns(f, o))
rsort Matrix := o -> f -> f_(engineColumnOrder(f, -direction o.DegreeOrder, direction o.MonomialOrder))

divideByVariable = method()
divideByVariable(Matrix, RingElement, ZZ) := (f, x, limit) -> (
    (divided, power) := engineDivideByVariable(f, variableIndex x, if limit >= 0 then limit);
    (freeMap divided, power))
divideByVariable(Matrix, RingElement) := (f, x) -> divideByVariable(f, x, -1)
