-- Maps of complexes, which need not commute with the differentials.

export {"isComplexMorphism"}

concentration ComplexMap := f ->
    (max(min f.source, min f.target - f.degree), min(max f.source, max f.target - f.degree))

isWithin := (C, i) -> min C <= i and i <= max C
-- The indices at which source and target are both within their concentrations.
mapSpots = (D, C, d) -> select(spots C, i -> isWithin(D, i + d))

ComplexMap _ ZZ := Matrix => (f, i) -> (
    if f.?map and f.map#?i then f.map#i
    else if f.?supplier and isWithin(f.source, i) and isWithin(f.target, i + f.degree) then f.supplier i
    else map(f.target_(i + f.degree), f.source_i, 0))
ComplexMap ^ ZZ := ComplexMap => (f, n) -> (
    if n == -1 then return wholeMapWith(source f, target f, -degree f, i -> inverse f_(i - degree f));
    if source f != target f then error "expected source and target to be the same";
    if n == 0 then id_(source f) else if n < 0 then (f^-1)^-n else fold(times, toList(n : f)))
inverse ComplexMap := f -> f^-1

retargeted = (M, N, g) -> if target g === M and source g === N then g else map(M, N, g, Degree => degree g)

-- The map whose matrices are those that matrixAt gives; null stands for zero.
mapWith = (D, C, d, matrixAt) -> (
    if ring C =!= ring D then error "expected complexes over the same ring";
    if not instance(d, ZZ) then error "expected an integer degree";
    makeComplexMap(D, C, d, hashTable for i in mapSpots(D, C, d) list (
        g := if numgens C_i > 0 and numgens D_(i + d) > 0 then matrixAt i;
        if g === null or g == 0 then continue else (i, retargeted(D_(i + d), C_i, g)))))

-- The same map, which stores and shows its zero matrices at these indices too.
withZeros = (places, f) ->
    makeComplexMap(f.target, f.source, f.degree, merge(hashTable apply(places, i -> (i, f_i)), f.map, last))
wholeMapWith = (D, C, d, matrixAt) -> withZeros(spots C, mapWith(D, C, d, matrixAt))
storedSpots = f -> if f.?supplier then mapSpots(f.target, f.source, f.degree) else sort keys f.map

map(Complex, Complex, Function) := ComplexMap => o -> (D, C, matrixAt) -> mapWith(D, C, o.Degree ?? 0, matrixAt)
map(Complex, Complex, HashTable) := ComplexMap => o -> (D, C, maps) -> (
    if not all(pairs maps, (i, g) -> instance(i, ZZ) and instance(g, Matrix)) then
        error "expected matrices indexed by integers";
    withZeros(select(keys maps, i -> isWithin(C, i)), mapWith(D, C, o.Degree ?? 0, i -> maps#i ?? null)))
map(Complex, Complex, ComplexMap) := ComplexMap => o -> (D, C, f) ->
    withZeros(select(storedSpots f, i -> isWithin(C, i)), mapWith(D, C, o.Degree ?? degree f, i -> f_i))
map(Complex, Complex, ZZ) := ComplexMap => o -> (D, C, n) -> (
    if n != 0 and (C != D or (o.Degree ?? 0) != 0) then error "expected 0, or the same source and target";
    mapWith(D, C, o.Degree ?? 0, i -> if n != 0 then map(D_i, C_i, n)))
map(Complex, Complex, List) := ComplexMap => o -> (D, C, items) -> (
    if all(items, g -> instance(g, Matrix)) then
        return mapWith(D, C, o.Degree ?? 0, i -> items#(i - min C) ?? null);
    given := select(flatten items, f -> instance(f, ComplexMap));
    if #given == 0 or not isTable items then error "expected a list of matrices, or a table of maps of complexes";
    d := o.Degree ?? degree given#0;
    mapWith(D, C, d, i -> matrix applyTable(items, f -> if instance(f, ComplexMap) then cover f_i else f)))
id#Complex = C -> wholeMapWith(C, C, 0, i -> id_(C_i))

inducedMap(Complex, Complex) := ComplexMap => o -> (D, C) ->
    withZeros(mapSpots(D, C, o.Degree ?? 0),
        mapWith(D, C, o.Degree ?? 0, i -> inducedMap(D_(i + (o.Degree ?? 0)), C_i, Verify => o.Verify)))

everywhere := (f, test) -> all(mapSpots(target f, source f, degree f), i -> test f_i)
isHomogeneous ComplexMap := f -> everywhere(f, isHomogeneous) and
    all({source f, target f}, C -> all(spots C, i -> isHomogeneous C_i))
fitsAt = (f, i) -> source f_i == (source f)_i and target f_i == (target f)_(i + degree f) and isWellDefined f_i or
    failing("-- expected the map at index " | i | " to be well defined, between the right modules")
isWellDefined ComplexMap := f -> isWellDefined source f and isWellDefined target f and
    all(spots source f, i -> fitsAt(f, i))

ComplexMap == ComplexMap := (f, g) -> f === g or source f == source g and target f == target g and
    if degree f == degree g then f - g == 0 else f == 0 and g == 0
ComplexMap == ZZ := (f, n) ->
    if n == 0 then everywhere(f, g -> g == 0) else source f == target f and f == n * id_(source f)
ZZ == ComplexMap := (n, f) -> f == n

isCommutative ComplexMap := f -> f.cache.isCommutative ??= (
    difference := (target f).dd * f - signed(degree f, f * (source f).dd);
    all(storedSpots difference,
        i -> difference_i == 0 or failing("-- block " | toString(i, i - 1) | " fails to commute")))
isComplexMorphism = method(TypicalValue => Boolean)
isComplexMorphism ComplexMap := f -> degree f == 0 and isCommutative f
requireMorphism = f -> if not isComplexMorphism f then error "expected a morphism of complexes"

-- Arithmetic.

installGradedMapMethods(ComplexMap, mapWith)
ComplexMap + ComplexMap := ComplexMap => (f, g) -> (
    if source f != source g or target f != target g then error "expected maps with the same source and target";
    if degree f != degree g then (if f == 0 then g else if g == 0 then f else error "expected maps of the same degree")
    else mapWith(target f, source f, degree f, i -> if g_i == 0 then f_i else if f_i == 0 then g_i else f_i + g_i))
ComplexMap * ComplexMap := ComplexMap => (f, g) -> mapWith(target f, source g, degree f + degree g, i -> (
    (left, right) := (f_(i + degree g), g_i);
    if numColumns left == numRows right then left * right
    else if left != 0 and right != 0 then error "expected maps of complexes that can be composed"))

ComplexMap Array := ComplexMap => (f, shift) ->
    withZeros(apply(storedSpots f, i -> i - shiftOf shift),
        mapWith((target f) shift, (source f) shift, degree f, i -> f_(i + shiftOf shift)))

-- Direct sums and blocks.

ComplexMap.directSum = maps -> (
    sumOf := complexes -> if #complexes == 2 then complexes#0 ++ complexes#1 else directSum complexes;
    whole := withZeros(unique flatten apply(toList maps, storedSpots),
        diagonalMap(mapWith, sumOf apply(maps, target), sumOf apply(maps, source), maps));
    whole.cache.components = toList maps;
    whole)
directSum ComplexMap := f -> directSum(1 : f)
components ComplexMap := f -> f.cache.components ?? {f}
ComplexMap | ComplexMap := ComplexMap => (f, g) -> (
    if target f != target g then error "expected maps with the same target";
    mapWith(target f, source f ++ source g, commonDegree {f, g}, i -> cover f_i | cover g_i))
ComplexMap || ComplexMap := ComplexMap => (f, g) -> (
    if source f != source g then error "expected maps with the same source";
    mapWith(target f ++ target g, source f, commonDegree {f, g}, i -> cover f_i || cover g_i))
