-- Ring maps and substitution.

export {"graphIdeal", "graphRing", "newCoordinateSystem", "preimage", "substitute"}

RingMap.synonym = "ring map"
source RingMap := f -> f.source
target RingMap := f -> f.target
matrix RingMap := o -> f -> f.matrix
imagesOf = f -> first entries f.matrix

defaultDegreeMap := (S, R) -> (
    if degreeLength S == degreeLength R then identity
    else if isBuiltOn(S, R) then promotedDegree(R, S)
    else (d -> zeroDegree S))

-- The variable of S with the name of the i-th generator of R. Where a tower repeats a name, the occurrences pair off.
namesake := (S, R, i) -> (
    name := (allNames R)#i;
    if isBuiltOn(S, R) then promote((allGenerators R)#i, S)
    else if not S.?indexSymbols or not S.indexSymbols#?name then 0_S
    else (
        earlier := if #R.indexSymbols == #allNames R then 0 else number(take(allNames R, i), x -> x === name);
        places := if earlier > 0 then positions(allNames S, x -> x === name) else {};
        if places#?earlier then (allGenerators S)#(places#earlier) else S.indexSymbols#name))

-- Generators of the base rings that are given no image go to themselves, or else to their namesakes.
makeRingMap := (S, R, images, o) -> (
    count := #allGenerators R;
    if #images < count then (
        below := select(reverse baseRingsOf R, A -> #allGenerators A == count - #images);
        if #below == 0 and #images > 0 then
            error("encountered values for ", toString(#images), " variables, but expected ", toString numgens R);
        shared := select(1, below, A -> isBuiltOn(S, A));
        images |= if #shared > 0 then allGenerators shared#0 else for i from #images to count - 1 list
            namesake(S, R, i))
    else if #images > count then
        error("encountered values for ", toString(#images), " variables, but expected ", toString count);
    new RingMap from {
        symbol source => R, symbol target => S, symbol matrix => matrix(S, {images}),
        symbol cache => new CacheTable from {
            DegreeMap => o.DegreeMap ?? defaultDegreeMap(S, R),
            DegreeLift => o.DegreeLift ?? if o.DegreeMap === null and degreeLength S == degreeLength R then identity}})

generatorIndex := (R, x) -> (
    x = try promote(x, R) else try (baseName x)_R else error "expected substitutions for generators of the ring";
    index x ?? position(allGenerators R, y -> y === x) ??
        error("expected ", toString x, " to be a generator of ", toString R))

map(Ring, Ring) := RingMap => o -> (S, R) -> makeRingMap(S, R, {}, o)
map(Ring, Ring, List) := RingMap => o -> (S, R, images) -> (
    images = splice images;
    if #images > 0 and all(images, x -> instance(x, Option)) then (
        given := hashTable apply(images, rule -> (generatorIndex(R, rule#0), rule#1));
        images = apply(#allGenerators R, i -> given#i ?? namesake(S, R, i)));
    makeRingMap(S, R, images, o))
map(Ring, Ring, Matrix) := RingMap => o -> (S, R, m) -> (
    if numRows m == numgens S and numRows m != 1 then m = vars S * promote(m, S);
    if numRows m != 1 then error "expected a matrix with one row, or with a row for each variable of the target";
    makeRingMap(S, R, first entries m, o))
map(RingFamily, Thing) := map(RingFamily, Thing, Thing) := o -> arguments ->
    map splice(default arguments#0, drop(arguments, 1), o)
map(Thing, RingFamily) := map(Thing, RingFamily, Thing) := o -> arguments ->
    map splice(arguments#0, default arguments#1, drop(arguments, 2), o)
map(Ring, Matrix) := RingMap => o -> (R, m) -> map(ring m, R, m, o)
map(Ring, Ring, RingMap) := RingMap => o -> (S, R, f) -> map(S, R, imagesOf f, o)
map(GaloisField, GaloisField) := RingMap => o -> (L, K) -> (
    if char L != char K or L.degree % K.degree != 0 then
        error "expected the source to be isomorphic to a subfield of the target";
    minimal := first first entries generators gb presentation ambient K;
    isRoot := x -> substitute(minimal, matrix {{x}}) == 0;
    compatible := L.PrimitiveElement^((L.order - 1) // (K.order - 1));
    map(L, K, {if isRoot compatible then compatible else (
        P := workingRing(L, 1, {});
        -coefficient(1_P, first irreducibleFactors substitute(minimal, vars P)))}, o))
id#Ring = R -> map(R, R)

expression RingMap := f -> Adjacent{hold map, (expression target f, expression source f, expression imagesOf f)}
describe RingMap := f -> Describe expression f
toExternalString RingMap := toString
printsAsExpression RingMap
RingMap.AfterPrint = RingMap.AfterNoPrint = f -> (class f, " ", target f, " <-- ", source f)

RingMap RingElement := RingMap Number := (f, x) ->
    engineMapElement(f.matrix, if ring x === f.source then x else promote(x, f.source))
mappedFreeModule := (f, F) -> (target f)^(-apply(degrees F, f.cache.DegreeMap))
RingMap Module := (f, M) -> (
    if ring M =!= source f then error "expected module over source ring";
    if isFreeModule M then mappedFreeModule(f, M)
    else subquotient(f ambient M, if M.?generators then f M.generators, if M.?relations then f M.relations))
mappedBetween := (f, m, mapModule) -> (
    if ring m =!= source f then m = promote(m, source f);
    mapBetween(mapModule target m, mapModule source m,
        engineWithDegree(engineMapEntries(f.matrix, m), f.cache.DegreeMap degree m)))
RingMap Matrix := (f, m) -> mappedBetween(f, m, M -> f M)
RingMap MutableMatrix := (f, m) -> mutableMatrix f matrix m
RingMap Vector := (f, v) -> vector f matrix v
RingMap Ideal := (f, I) -> ideal f generators I
VisibleList / RingMap := (items, f) -> apply(items, x -> f x)
RingMap \ VisibleList := (f, items) -> items / f

tensor(RingMap, Module) := {} >> o -> (f, M) -> if isFreeModule M then f M else cokernel f presentation M
tensor(RingMap, Matrix) := {} >> o -> (f, m) -> mappedBetween(f, m, M -> tensor(f, M))
RingMap ** Module := RingMap ** Matrix := (f, x) -> tensor(f, x)

RingMap * RingMap := (g, f) -> (
    if source g =!= target f then error "ring maps not composable";
    (lower, upper) := (f.cache.DegreeLift, g.cache.DegreeLift);
    map(target g, source f, g f.matrix, DegreeMap => g.cache.DegreeMap @@ (f.cache.DegreeMap),
        DegreeLift => if lower =!= null and upper =!= null then lower @@ upper))
RingMap ^ ZZ := (f, n) -> if n < 0 then (inverse f)^(-n) else if n == 0 then id_(source f) else fold(n : f, times)
RingMap == RingMap := (f, g) -> source f === source g and target f === target g and imagesOf f === imagesOf g
RingMap == ZZ := (f, n) -> if n == 1 then f == id_(source f) else error "expected to compare a ring map with 1"
ZZ == RingMap := (n, f) -> f == n

isHomogeneous RingMap := f -> isHomogeneous source f and isHomogeneous target f and
    all(flatVariables source f, x -> (y := f x; y == 0 or isHomogeneous y and degree y === f.cache.DegreeMap degree x))

isWellDefined RingMap := f -> (
    (R, S) := (source f, target f);
    if (char R)_S != 0 or isBuiltOn(R, QQ) and not (isField scalarRing S and char S == 0) then return false;
    all(append(baseRingsOf R, R), A -> not isQuotientRing A or not A.?FlatMonoid or
        (map(S, ambient A, take(imagesOf f, -#allGenerators A))) A.relations == 0))

substitute = method()
substitute(RingElement, Matrix) := (x, images) -> (
    if numRows images == 1 and numColumns images == #allGenerators ring x then engineMapElement(images, x)
    else (map(ring x, images)) x)
substitute(Number, Ring) := (x, R) -> engineMapElement(map(R^1, R^0, 0), x)
substitute(Number, RingFamily) := (x, F) -> substitute(x, default F)
substitute(Number, List) := substitute(Number, Option) := substitute(Number, Matrix) := (x, rules) -> x

-- If every variable is replaced, the result lies in the ring of the values and the coefficients.
substitution := (R, rules) -> (
    given := new MutableHashTable;
    for rule in splice rules do (
        if not instance(rule, Option) then error "expected a list of substitutions";
        if given#?(i := generatorIndex(R, rule#0)) then error "multiple destinations specified for a generator";
        given#i = rule#1);
    S := commonRing values given;
    untouched := select(append(baseRingsOf R, R), A -> all(#allGenerators R - #allGenerators A, i -> given#?i));
    kept := last select(untouched, A ->
        #allGenerators A == #allGenerators untouched#0 and (#allGenerators A > 0 or not A.?FlatMonoid));
    S = try largerRing(S, kept) else if #allGenerators kept == 0 then S else
        error "destinations not specified for all generators";
    if instance(R, FractionField) then S = frac S;
    map(S, R, apply(#allGenerators R, i -> given#i ?? (allGenerators kept)#(i - #allGenerators R))))

scan({RingElement, Matrix, Vector, Module, Ideal}, T -> (
    if T =!= RingElement then substitute(T, Matrix) := (x, images) -> (map(ring x, images)) x;
    substitute(T, Ring) := substitute(T, RingFamily) := (x, R) -> (map(asRing R, ring x)) x;
    substitute(T, List) := (x, rules) ->
        if #rules == 0 and numgens ring x > 0 then x else (substitution(ring x, rules)) x;
    substitute(T, Option) := (x, rule) -> substitute(x, {rule})))
substitute(Matrix, ZZ) := (m, n) -> (
    if n == 0 then substitute(m, map((ring m)^1, (ring m)^(numgens ring m), 0)) else
        error "expected integer to be zero")
scan({Divide, Product, Sum}, T -> substitute(T, Thing) := (e, rules) -> apply(e, x -> substitute(x, rules)))
substitute(Power, Thing) := (e, rules) -> Power{substitute(e#0, rules), e#1}

graphOptions := {MonomialOrder => {GRevLex, Position => Up}, MonomialSize => 32, VariableBaseName => "p"}
graphIdeal = method(Options => graphOptions)
graphIdeal RingMap := o -> f -> (
    (R, S) := (source f, target f);
    if not R.?FlatMonoid and isBuiltOn(S, R) then R = R (monoid[]);
    if not S.?FlatMonoid and isBuiltOn(R, S) then S = S (monoid[]);
    if coefficientRing R =!= coefficientRing S then error "expected polynomial rings over the same ring";
    degs := degrees S | apply(degrees R, f.cache.DegreeMap);
    T := tensor(S, R, Degrees => degs, Heft => heft S,
        MonomialOrder => if o.MonomialOrder === monoidDefaults.MonomialOrder then Eliminate numgens S
            else o.MonomialOrder,
        MonomialSize => o.MonomialSize, VariableBaseName => o.VariableBaseName);
    fromTarget := map(T, S, take(generators T, numgens S));
    ideal matrix(T, {apply(numgens R, i -> T_(numgens S + i) - fromTarget promote(f R_i, S))}))
graphRing = method(Options => graphOptions)
graphRing RingMap := o -> f -> (I := graphIdeal(f, o); ring I / I)

-- The graph of a map, in a ring that eliminates the variables of the target: the ideal, and the maps into that ring
-- from the target and out of it to the source.
eliminationGraph = f -> graphInOrder(f, m -> Eliminate m)
graphInOrder = (f, orderFor) -> f.cache#(graphIdeal, orderFor 1) ??= (
    (R, S) := (source f, target f);
    k := scalarRing R;
    if not isBuiltOn(S, k) or not all(allGenerators k, x -> f x == promote(x, S)) or not isCommutative S then
        error "kernels are implemented only for maps of commutative algebras over one coefficient ring";
    relations := flatRelations(S, k);
    P := ring relations;
    (m, images) := (#generators(S, CoefficientRing => k), apply(flatVariables R, x -> f x));
    weightOf := y -> if heft S === null or y == 0 then 1 else max(1, dotProduct(heft S, degree y));
    T := workingRing(k, m + #images, {
        Degrees => apply(generators(S, CoefficientRing => k) | images, weightOf), MonomialOrder => orderFor m});
    into := map(T, S, take(generators T, m));
    graph := matrix(T, {apply(#images, i -> T_(m + i) - into images#i)}) |
        (map(T, P, take(generators T, m))) generators relations;
    (ideal graph, into, map(R, T, toList(m : 0) | flatVariables R)))

-- Over a fraction field, denominators are cleared with a new variable that inverts them.
kernelIntoFractions := f -> (
    A := baseRing target f;
    images := take(imagesOf f, #flatVariables source f);
    common := product(images, denominator) * 1_A;
    B := workingRing(A, 1, {});
    B = B / (B_0 * common - 1);
    kernel map(B, source f, apply(images, y -> B_0 * numerator y * (common // denominator y))))

-- Macaulay2 gives a kernel by its basis for GRevLex in the source's own grading. I has one for the given weights.
inGradedOrder := (I, weights) -> (
    R := ring I;
    own := apply(flatDegrees R, d -> if heft R === null then 1 else dotProduct(d, heft R));
    if #own == 0 or own#0 * weights == weights#0 * own or not isFlatPolynomialRing R or not isCommutative R then return I;
    S := workingRing(coefficientRing R, #own, {Degrees => own});
    ideal (map(R, S, generators R)) generators gb (map(S, R, generators S)) I)

kernel RingMap := Ideal => o -> f -> f.cache#(kernel, o) ??= (
    requireBasisStrategy o.Strategy;
    R := source f;
    if isField R then ideal 0_R
    else if R === ZZ then ideal char target f
    else if instance(target f, FractionField) and scalarRing R =!= target f then kernelIntoFractions f
    else (
        (graph, into, back) := eliminationGraph f;
        -- Elements that vanish in the source do not count towards the limit. Without a grading, consequences of its
        -- relations can come first, so there the whole kernel is found.
        (limit, found) := (if isQuotientRing R and not isHomogeneous graph then infinity else o.SubringLimit, null);
        while (
            G := gb(graph, SubringLimit => limit, DegreeLimit => o.DegreeLimit);
            found = ideal compress back subringBasis G;
            G.status =!= "done" and numgens found < o.SubringLimit and
                numColumns subringBasis G >= limit)
        do limit += o.SubringLimit - numgens found;
        inGradedOrder(found, take(flatten flatDegrees ring graph, -#flatVariables R))))

coimage RingMap := f -> source f / kernel f
isInjective RingMap := f -> kernel f == 0

preimage = method()
preimage(RingMap, Ideal) := (f, J) -> (
    if ring J =!= target f then error "expected an ideal of the target ring";
    kernel(map(target f / J, target f) * f))

inverse RingMap := f -> f.cache.inverse ??= (
    (graph, into, back) := eliminationGraph f;
    reduced := into matrix(target f, {flatVariables target f}) % graph;
    if numColumns selectInSubring(1, reduced) < numColumns reduced or not isInjective f then
        error "ring map not invertible";
    map(source f, target f, back reduced))
RingMap.InverseMethod = Matrix.InverseMethod = f -> inverse f

-- Maps both ways between the ring of some linear forms and S, under which the forms are the last variables of S.
newCoordinateSystem = method()
newCoordinateSystem(PolynomialRing, Matrix) := (S, forms) -> (
    R := ring forms;
    if numgens S != numgens R then error "expected rings with the same number of variables";
    linear := lift(last coefficients(forms, Monomials => vars R), coefficientRing R);
    change := map((ring linear)^(numgens R), , complement linear | linear);
    (map(S, R, vars S * promote(inverse change, S)), map(R, S, vars R * promote(change, R))))
