-- Free resolutions. The engine finds the modules at once, and each differential when it is first used.

export {
    "Engine", "Homogenization", "Nonminimal", "NonminimalWithGB", "OverField", "OverZZ", "augmentationMap",
    "freeResolution", "horseshoeResolution", "resolutionMap"}

freeResolution = method(TypicalValue => Complex, Options => {
    DegreeLimit => infinity, HardDegreeLimit => {}, LengthLimit => infinity, PairLimit => infinity,
    ParallelizeByDegree => false, SortStrategy => 0, StopBeforeComputation => false, Strategy => null,
    SyzygyLimit => infinity})

-- Each strategy is a way to a resolution that the one algorithm here finds too.
strategies := {null, 0, 1, 2, 3, Engine, Homogenization, OverField, OverZZ, Syzygies}

finiteLimit = limit -> (
    if instance(limit, List) then limit = if #limit > 0 then limit#0;
    if limit === infinity or limit === null then null
    else if instance(limit, ZZ) then limit else error "expected a limit that is an integer or infinity")

-- Over a ring without variables, the resolution starts from as few generators as possible.
isPrunedFirst := M -> not isFreeModule M and (ring M === ZZ or isField ring M)
augmentation = M -> if isPrunedFirst M then map(M, cover prune M, (prune M).cache.pruningMap) else coverMap M
-- The map from a free module to the first term of the resolution of the target that lifts f.
liftedToResolution = f -> if isPrunedFirst target f then f // augmentation target f else cover f

freeResolution Module := o -> M -> (
    if isMember(o.Strategy, {Nonminimal, NonminimalWithGB}) then
        error "nonminimal resolutions are not implemented; leave out the Strategy, or use minimalBetti";
    if not isMember(o.Strategy, strategies) then error "unknown strategy for free resolutions";
    scan({PairLimit, SyzygyLimit}, key -> if o#key =!= infinity then
        error("the option ", toString key, " is not implemented"));
    (R, lastIndex) := (ring M, finiteLimit o.LengthLimit);
    top := finiteLimit o.DegreeLimit ?? finiteLimit o.HardDegreeLimit;
    if o.StopBeforeComputation then return M.cache.freeResolution ?? complex cover M;
    if lastIndex =!= null and lastIndex < 0 then return complex R^0;
    if (known := M.cache.freeResolution ?? null) =!= null and known.cache.DegreeLimit === (top ?? infinity) and
        (known.cache.LengthLimit >= o.LengthLimit or max known < known.cache.LengthLimit)
    then return if max known <= o.LengthLimit then known
        else resolving(M, naiveTruncation(known, 0, lastIndex), o.LengthLimit, top);
    if lastIndex === null and not isFreeModule M and not engineHasFiniteResolutions R then
        error "need to provide LengthLimit for free resolutions over quotients of polynomial rings";
    M.cache.freeResolution = resolving(M, if isFreeModule M then complex M else (
        N := if isPrunedFirst M then prune M else M;
        (computation, modules) := engineResolution(presentation N, lastIndex, top);
        modules = replace(0, cover N, modules);
        makeComplex(R, 0, #modules - 1, i -> modules#i,
            i -> mapBetween(modules#(i - 1), modules#i, engineDifferential(computation, i)))), o.LengthLimit, top))

resolving = (M, C, lengthLimit, top) -> (
    (C.cache.Module, C.cache.LengthLimit, C.cache.DegreeLimit, C.cache.Nonminimal) =
        (M, lengthLimit, top ?? infinity, false);
    C)

freeResolution Ideal := o -> I -> freeResolution(comodule I, o)
freeResolution Matrix := ComplexMap => o -> f -> extend(freeResolution(target f, o), freeResolution(source f, o),
    liftedToResolution(f * augmentation source f))

augmentationMap = method()
augmentationMap Complex := ComplexMap => C -> (
    M := C.cache.Module ?? error "expected a complex made by freeResolution";
    mapWith(complex M, C, 0, i -> augmentation M))

-- Each step kills the homology of the cone of the map so far. Past the end of C, what is left is a module to resolve.
resolutionMap = method(Options => options freeResolution)
resolutionMap Complex := ComplexMap => o -> C -> C.cache#(resolutionMap, o.LengthLimit) ??= (
    (R, lastIndex) := (ring C, min C + o.LengthLimit);
    if min C == max C then return (augmentationMap freeResolution(C_(min C), LengthLimit => o.LengthLimit))[-min C];
    (d, e) := (new MutableHashTable, new MutableHashTable);
    d#(min C - 1) = map(R^0, R^0, 0);
    e#(min C - 1) = map(C_(min C - 1), R^0, 0);
    for i from min C to min(max C + 1, lastIndex) do (
        (here, below) := (source d#(i - 1) ++ C_i, target d#(i - 1) ++ C_(i - 1));
        boundary := blockMap(below, here, (j, k) -> if k == 0 then (if j == 0 then -d#(i - 1) else e#(i - 1))
            else if j == 1 then C.dd_i);
        H := homology(boundary, here_[1] * C.dd_(i + 1));
        cycles := generatorsIn(here, H) * cover (prune H).cache.pruningMap;
        (d#i, e#i) = (-here^[0] * cycles, here^[1] * cycles));
    if lastIndex > max C + 1 then (
        K := trim kernel d#(max C + 1);
        tail := freeResolution(K, LengthLimit => lastIndex - max C - 2);
        d#(max C + 2) = generators K * cover augmentation K;
        for i from 1 to max tail do d#(max C + 2 + i) = tail.dd_i);
    used := select(keys d, i -> numColumns d#i > 0);
    F := if #used == 0 then complex R^0
        else complexWith(R, min used, max used, i -> source d#i, (i, M, N) -> map(M, N, d#i));
    mapWith(C, F, 0, i -> e#i ?? null))
freeResolution Complex := o -> C -> source resolutionMap(C, o)

horseshoeResolution = method(Options => {LengthLimit => infinity})
horseshoeResolution Complex := o -> C -> horseshoeResolution(C.dd_(min C + 1), C.dd_(min C + 2), o)
horseshoeResolution(Matrix, Matrix) := o -> (g, f) -> (
    (F, G) := (freeResolution(source f, LengthLimit => o.LengthLimit),
        freeResolution(target g, LengthLimit => o.LengthLimit));
    -- The class of the extension, as a map between the resolutions.
    cocycle := liftedToResolution(((augmentation target g // g) * G.dd_1) // f);
    twist := extend(F, G, -cocycle, (0, 1));
    E := complexWith(ring f, 0, max(max F, max G), i -> F_i ++ G_i,
        (i, M, N) -> blockMap(M, N, (j, k) -> if j == k then (F, G)#j.dd_i else if j == 0 then twist_i));
    (mapWith(G, E, 0, i -> E_i^[1]), mapWith(E, F, 0, i -> E_i_[0])))
