-- Complexes of modules. Outside its concentration, an interval of indices, a complex is zero.

export {
    "Complex", "ComplexMap", "Concentration", "complete", "complex", "component", "concentration", "dd", "gradedModule",
    "isFree"}
exportMutable {"GradedModule", "GradedModuleMap"}

Complex = new Type of MutableHashTable
Complex.synonym = "complex"
ComplexMap = new Type of HashTable
ComplexMap.synonym = "map of complexes"
(GradedModule, GradedModuleMap) = (Complex, ComplexMap)

-- The maps are a table, or a function that is asked for each only when it is needed.
makeComplexMap = (D, C, d, maps) -> new ComplexMap from hashTable {
    symbol source => C, symbol target => D, symbol degree => d, symbol cache => new CacheTable,
    if instance(maps, Function) then symbol supplier => memoize maps else symbol map => maps}
ComplexMap#supplyEntry = (f, key) ->
    if key === symbol map then hashTable apply(mapSpots(f.target, f.source, f.degree), i -> (i, f_i))

makeComplex = (R, lo, hi, moduleAt, maps) -> (
    C := new Complex from {
        symbol ring => R, symbol concentration => (lo, hi), symbol cache => new CacheTable,
        symbol module => hashTable apply(toList(lo .. hi), i -> (i, moduleAt i))};
    C.dd = makeComplexMap(C, C, -1, maps);
    C)

-- differentialAt gets an index, and the target and source there.
complexWith = (R, lo, hi, moduleAt, differentialAt) -> (
    if lo > hi then return complex R^0;
    terms := apply(toList(lo .. hi), moduleAt);
    makeComplex(R, lo, hi, i -> terms#(i - lo),
        hashTable apply(toList(lo + 1 .. hi), i -> (i, differentialAt(i, terms#(i - lo - 1), terms#(i - lo))))))

-- The complex with these differentials, which is only the module if there is just one index.
complexOfMaps = (lo, hi, only, differentialAt) -> (
    if lo == hi then complex(only(), Base => lo)
    else complex hashTable apply(toList(lo + 1 .. hi), i -> (i, differentialAt i)))

complex = method(Options => true, TypicalValue => Complex)
complex HashTable := {Base => 0} >> o -> maps -> (
    if #maps == 0 then error "expected at least one map";
    if not all(pairs maps, (i, f) -> instance(i, ZZ) and instance(f, Matrix)) then
        error "expected matrices indexed by integers";
    R := ring first values maps;
    if not all(values maps, f -> ring f === R) then error "expected all matrices to be over the same ring";
    moduleAt := i -> if maps#?i then source maps#i else if maps#?(i + 1) then target maps#(i + 1) else R^0;
    scanPairs(maps, (i, f) -> if numRows f != numgens moduleAt(i - 1) then error "expected maps that can be composed");
    makeComplex(R, min keys maps - 1, max keys maps, moduleAt, hashTable pairs maps))
complex List := {Base => 0} >> o -> items -> (
    if not instance(o.Base, ZZ) then error "expected Base to be an integer";
    if #items > 0 and all(items, M -> instance(M, Module)) then
        makeComplex(ring items#0, o.Base, o.Base + #items - 1, i -> items#(i - o.Base), hashTable {})
    else complex hashTable apply(#items, i -> (o.Base + i + 1, items#i)))
Module Array := Complex => (M, place) -> complex(M, Base => shiftOf place)
complex Module := complex Matrix := {Base => 0} >> o -> x -> complex({x}, o)
complex Ring := complex Ideal := {Base => 0} >> o -> x -> complex({module x}, o)
complex Complex := {Base => 0} >> o -> C -> (
    offset := min C - o.Base;
    makeComplex(ring C, o.Base, max C - offset, i -> C_(i + offset), i -> C.dd_(i + offset)))
complex ComplexMap := {Base => 0} >> o -> d -> (
    if degree d != -1 or source d != target d then error "expected a map of degree -1 from a complex to itself";
    complexWith(ring d, min source d, max source d, i -> (source d)_i, (i, M, N) -> d_i))

ring Complex := C -> C.ring
concentration = method()
concentration Complex := C -> C.concentration
min Complex := C -> C.concentration#0
max Complex := C -> C.concentration#1
spots = C -> toList(min C .. max C)
jointRange = complexes -> (min apply(complexes, min), max apply(complexes, max))
jointSpots = complexes -> ((lo, hi) := jointRange complexes; toList(lo .. hi))

Complex _ ZZ := Module => (C, i) -> C.module#i ?? (ring C)^0
Complex ^ ZZ := Module => (C, i) -> C_(-i)
Symbol ^ Complex := ComplexMap => (name, C) -> if name === dd then C.dd else error "expected symbol to be 'dd'"

complete = method()
complete Complex := complete ComplexMap := identity

nonzeroSpots = C -> select(spots C, i -> C_i != 0)
length Complex := C -> if #(used := nonzeroSpots C) == 0 then 0 else last used - first used
isFree = method(TypicalValue => Boolean)
isFree Complex := C -> all(spots C, i -> isFreeModule C_i)
isHomogeneous Complex := C -> isHomogeneous C.dd

-- False, with the reason shown to those who ask for it by debugLevel.
failing = lines -> (if debugLevel > 0 then scan(sequence lines, line -> << line << endl); false)

isWellDefined Complex := C -> all(spots C, i -> fitsAt(C.dd, i)) and all(spots C, i -> C.dd_(i - 1) * C.dd_i == 0 or
    failing("-- expected maps in the differential to compose to zero ",
        concatenate("--   differentials at indices ", toString(i, i - 1), " fail this condition")))

Complex == Complex := (C, D) -> C === D or ring C === ring D and all(jointSpots {C, D},
    i -> C_i == D_i and (C_i == 0 or C_(i - 1) == 0 or C.dd_i == D.dd_i))
Complex == ZZ := (C, n) ->
    if n == 0 then all(spots C, i -> C_i == 0) else error "cannot compare a complex to a nonzero integer"
ZZ == Complex := (n, C) -> C == n

signed = (exponent, x) -> if even exponent then x else -x
shiftOf = shift -> if #shift == 1 and instance(shift#0, ZZ) then shift#0 else error "expected an integer shift"
Complex Array := Complex => (C, shift) -> (
    n := shiftOf shift;
    if n == 0 then C else makeComplex(ring C, min C - n, max C - n, i -> C_(i + n), i -> signed(n, C.dd_(i + n))))

gradedModule = method(Dispatch => Thing)
gradedModule Complex := C -> complex(apply(spots C, i -> C_i), Base => min C)
sum Complex := Module => C -> directSum apply(spots C, i -> i => C_i)

alternatingSum := (C, measure) -> sum(spots C, i -> signed(i, measure C_i))
scan({rank, euler}, measure -> measure Complex := C -> alternatingSum(C, measure))
hilbertPolynomial Complex := o -> C -> alternatingSum(C, M -> hilbertPolynomial(M, o))

-- The map between direct sums with these blocks, where null stands for zero. Blocks are named by the summands' indices.
blockMap = (M, N, blockAt) -> (
    if numgens M == 0 or numgens N == 0 then return map(M, N, 0);
    d := null;
    rows := table(pack(2, mingle(indices M, components M)), pack(2, mingle(indices N, components N)), (row, column) -> (
        block := blockAt(row#0, column#0);
        if block =!= null and block != 0 then d ??= degree block;
        map(cover row#1, cover column#1, block ?? 0, Degree => 0)));
    map(M, N, concatRows apply(rows, concatCols), Degree => d ?? 0))

-- Direct sums.

Complex.directSum = summands -> (
    R := ring summands#0;
    if not all(summands, C -> ring C === R) then error "expected all complexes to be over the same ring";
    (lo, hi) := jointRange summands;
    whole := complexWith(R, lo, hi, i -> directSum apply(summands, C -> C_i),
        (i, M, N) -> blockMap(M, N, (j, k) -> if j == k then summands#j.dd_i));
    whole.cache.components = toList summands;
    whole.cache.formation = FunctionApplication{directSum, summands};
    whole)
directSum Complex := C -> directSum(1 : C)
Complex ++ Complex := Complex => (C, D) -> C.cache#(directSum, D) ??= directSum(C, D)
components Complex := C -> C.cache.components ?? {C}
formation Complex := C -> C.cache.formation ?? null
isDirectSum Complex := C -> C.cache.?components

component = method()
component(Module, Thing) := Module => (M, name) -> (
    places := M.cache.indexComponents ?? error "expected Module to be a direct sum with indexed components";
    (components M)#(places#name ?? error("expected ", toString name, " to be the index of a component")))

summandPlaces = (C, names) -> (
    if not isDirectSum C then error "expected a direct sum of complexes";
    new Array from apply(toList names, name -> position(indices C, other -> other === name) ??
        (if instance(name, ZZ) and (components C)#?name then name) ??
        error(toString name, " is not the index of a summand")))
summandsOf = (C, places) ->
    if #places == 1 then (components C)#(places#0) else directSum (components C)_(toList places)
Complex _ Array := ComplexMap => (C, names) -> (places := summandPlaces(C, names);
    wholeMapWith(C, summandsOf(C, places), 0, i -> C_i_places))
Complex ^ Array := ComplexMap => (C, names) -> (places := summandPlaces(C, names);
    wholeMapWith(summandsOf(C, places), C, 0, i -> C_i^places))

-- Functors that act on each module and each map.

applyToComplex = (F, C) -> complexOfMaps(min C, max C, () -> F C_(min C), i -> F C.dd_i)
applyToComplexMap = (F, f, makeMap) -> (
    C := applyToComplex(F, source f);
    makeMap(if target f === source f then C else applyToComplex(F, target f), C, degree f, i -> F f_i))

-- The component of one degree of a module or a map, over the coefficient ring.
strandOf = (d, x) -> (
    k := coefficientRing ring x;
    if instance(x, Module) then k^(numColumns basis(d, x))
    else map(strandOf(d, target x), strandOf(d, source x), lift(cover basis(d, x), k)))

scan({Complex, ComplexMap}, T -> (
    termwise := if T === Complex then applyToComplex else (F, f) -> applyToComplexMap(F, f, mapWith);
    RingMap T := (phi, x) -> termwise(y -> phi y, x);
    RingMap ** T := (phi, x) -> termwise(y -> phi ** y, x);
    T ** RingMap := (x, phi) -> phi ** x;
    tensor(RingMap, T) := {} >> o -> (phi, x) -> phi ** x;
    tensor(T, RingMap) := {} >> o -> (x, phi) -> phi ** x;
    T ** Ring := (x, R) ->
        if T === Complex then termwise(y -> y ** R, x) else applyToComplexMap(y -> y ** R, x, wholeMapWith);
    Ring ** T := (R, x) -> x ** R;
    scan({ZZ, List}, D -> (
        part(D, T) := (d, x) -> termwise(y -> strandOf(d, y), x);
        basis(D, T) := o -> (d, x) -> termwise(y -> if instance(y, Module) then image basis(d, y, o)
            else inducedMap(image basis(d, target y, o), image basis(d, source y, o), y), x);
        truncate(D, T) := true >> o -> (d, x) -> termwise(y -> truncate(d, y, o), x)))))

minimalPresentation Complex := prune Complex := Complex => o -> C -> C.cache.minimalPresentation ??= (
    used := select(spots C, i -> prune C_i != 0);
    D := if #used == 0 then complex (ring C)^0
        else complexWith(ring C, first used, last used, i -> prune C_i, (i, M, N) -> map(M, N, prune C.dd_i));
    D.cache.pruningMap = wholeMapWith(C, D, 0, i -> (prune C_i).cache.pruningMap);
    D)
