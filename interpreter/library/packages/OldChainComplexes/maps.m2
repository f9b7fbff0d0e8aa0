-- Maps of graded modules and of chain complexes.

gradedMapOn = (places, D, C, d, matrixAt) -> (
    if ring C =!= ring D then error "expected source and target over the same ring";
    f := new (if instance(C, ChainComplex) and instance(D, ChainComplex) then ChainComplexMap else GradedModuleMap);
    (f.source, f.target, f.degree) = (C, D, d);
    for i in places do f#i = retargeted(D_(i + d), C_i, matrixAt i);
    f)
sharedPlaces = (D, C, d) -> (complete D; select(occupied C, i -> D#?(i + d)))
gradedMapWith = (D, C, d, matrixAt) -> gradedMapOn(sharedPlaces(D, C, d), D, C, d, matrixAt)
fromComplexMap = (D, C, f) -> gradedMapWith(D, C, degree f, i -> f_i)

gradedModuleMap = method(Dispatch => Thing)
gradedModuleMap Matrix := f -> gradedModuleMap {f}
gradedModuleMap List := gradedModuleMap Sequence := maps ->
    gradedMapWith(gradedModule apply(maps, target), gradedModule apply(maps, source), 0, i -> maps#i)

map(GradedModule, GradedModule, Function) := o -> (D, C, matrixAt) -> (
    d := o.Degree ?? 0;
    gradedMapWith(D, C, d, i -> (
        g := matrixAt i;
        if g === null or g === 0 then map(D_(i + d), C_i, 0) else if instance(g, Matrix) then g
        else map(D_(i + d), C_i, g))))
map(ChainComplex, ChainComplex, ChainComplexMap) := o -> (D, C, f) ->
    gradedMapWith(D, C, o.Degree ?? degree f, i -> f_i)
inducedMap(ChainComplex, ChainComplex) := o -> (D, C) ->
    gradedMapWith(D, C, o.Degree ?? 0, i -> inducedMap(D_(i + (o.Degree ?? 0)), C_i, Verify => o.Verify))
id#GradedModule = C -> gradedMapWith(C, C, 0, i -> id_(C_i))

GradedModuleMap _ ZZ := Matrix => (f, i) -> (
    if f#?i then f#i
    else if f.?Resolution and 0 < i and i <= max f.Resolution.complex then f#i = f.Resolution.complex.dd_i
    else map(f.target_(i + f.degree), f.source_i, 0))
ChainComplexMap _ ZZ = (f, i, g) -> f#i = g
complete GradedModuleMap := f -> (if f.?Resolution then scan(occupied f.source, i -> f_i); f)
-- The differential of a resolution is read like any other table.
ChainComplexMap#supplyEntry = (f, key) -> if instance(key, ZZ) and (f_key; f#?key) then f#key

isHomogeneous GradedModuleMap := f -> isHomogeneous asComplexMap f

-- Arithmetic.

installGradedMapMethods(GradedModuleMap, gradedMapWith)
requireSame := (F, name, f, g) -> if F f =!= F g and F f != F g then error("expected maps with the same ", name)

GradedModuleMap + GradedModuleMap := (f, g) -> (
    scan({(source, "source"), (target, "target"), (degree, "degree")}, (F, name) -> requireSame(F, name, f, g));
    gradedMapWith(target f, source f, degree f, i -> f_i + g_i))
GradedModuleMap * GradedModuleMap := (f, g) ->
    gradedMapWith(target f, source g, degree f + degree g, i -> f_(i + degree g) * g_i)
GradedModuleMap ^ ZZ := (f, n) -> (
    if n == -1 then gradedMapWith(source f, target f, -degree f, i -> inverse f_(i - degree f))
    else if n < 0 then (f^-1)^-n else if n == 0 then id_(source f) else fold(times, toList(n : f)))

GradedModuleMap == GradedModuleMap := (f, g) -> degree f == degree g and source f == source g and
    target f == target g and all(occupied source f, i -> f_i - g_i == 0)
scan({RingElement, Number}, Scalar -> (
    GradedModuleMap == Scalar := (f, c) ->
        if c == 0 then all(occupied source f, i -> f_i == 0) else f == c * id_(source f);
    Scalar == GradedModuleMap := (c, f) -> f == c))

GradedModuleMap Array := (f, shift) ->
    gradedMapWith((target f) shift, (source f) shift, degree f, i -> f_(i + shiftOf shift))

-- Direct sums and blocks.

GradedModuleMap.directSum = maps ->
    summed(diagonalMap(gradedMapWith, directSum apply(maps, target), directSum apply(maps, source), maps), maps)
GradedModuleMap | GradedModuleMap := (f, g) -> (
    scan({(target, "target"), (degree, "degree")}, (F, name) -> requireSame(F, name, f, g));
    gradedMapWith(target f, source f ++ source g, degree f, i -> f_i | g_i))
GradedModuleMap || GradedModuleMap := (f, g) -> (
    scan({(source, "source"), (degree, "degree")}, (F, name) -> requireSame(F, name, f, g));
    gradedMapWith(target f ++ target g, source f, degree f, i -> f_i || g_i))
