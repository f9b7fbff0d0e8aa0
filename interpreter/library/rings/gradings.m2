-- Multidegrees, heft vectors, and the rings that Hilbert series lie in.

export {"degree", "degreeGroup", "degreeLength", "degrees", "degreesMonoid", "degreesRing", "findHeft", "heft"}

degree = method()
degreeGroup = method()
degreeLength = method()
degrees = method()
degreesMonoid = method()
degreesRing = method()
heft = method()

dotProduct = (u, v) -> sum(#u, i -> u#i * v#i)
zeroDegree = R -> toList(degreeLength R : 0)
unitVector = (n, i) -> apply(n, j -> if i == j then 1 else 0)

-- A degree as a list of the right length; an integer will do if that length is one, and 0 always does.
asDegree = (R, d) -> (
    if d === 0 then return zeroDegree R;
    if instance(d, ZZ) then d = {d};
    if not instance(d, VisibleList) or not all(d = toList splice d, e -> instance(e, ZZ)) then
        error "expected a degree to be an integer or a list of integers";
    if #d != degreeLength R then error("expected degree to be of length ", toString degreeLength R);
    d)

primitiveVector = v -> if (divisor := gcd v) > 1 then apply(v, e -> e // divisor) else v

-- The extreme rays of the cone of forms that are nowhere negative on the vectors, by double description.
dualRays = (vectors, n) -> (
    (free, rays, seen) := (apply(n, i -> unitVector(n, i)), {}, {});
    for d in vectors do (
        project := (v, along) -> primitiveVector(dotProduct(d, along) * v - dotProduct(d, v) * along);
        if (i := position(free, v -> dotProduct(d, v) != 0)) =!= null then (
            newRay := if dotProduct(d, free#i) > 0 then free#i else -free#i;
            free = apply(drop(free, {i, i}), v -> project(v, newRay));
            rays = append(apply(rays, v -> project(v, newRay)), newRay))
        else (
            areAdjacent := (u, v) -> (
                shared := select(seen, e -> dotProduct(e, u) == 0 and dotProduct(e, v) == 0);
                number(rays, w -> all(shared, e -> dotProduct(e, w) == 0)) == 2);
            (inside, outside) := (select(rays, v -> dotProduct(d, v) > 0), select(rays, v -> dotProduct(d, v) < 0));
            crossings := flatten for u in inside list for v in outside list
                if areAdjacent(u, v) then project(v, u) else continue;
            rays = select(rays, v -> dotProduct(d, v) >= 0) | crossings);
        seen = append(seen, d));
    rays)

findHeft = method(Options => {DegreeRank => null})
findHeft List := o -> degs -> (
    n := o.DegreeRank ?? if #degs > 0 then #degs#0 else error "expected a degree, or the option DegreeRank";
    if not all(degs, d -> instance(d, List) and #d == n and all(d, e -> instance(e, ZZ))) then
        error "expected a list of degrees of the same length";
    if n == 0 then return if #degs == 0 then {};
    if all(degs, d -> d#0 > 0) then return unitVector(n, 0);
    rays := dualRays(unique degs, n);
    if #rays > 0 and all(degs, d -> dotProduct(d, sum rays) > 0) then primitiveVector sum rays)

seriesMonoid := memoize((n, hefts) -> (
    T := getSymbol "T";
    monoid[
        Variables => if n == 1 then {T} else apply(n, i -> new IndexedVariable from {T, i}),
        if hefts === null then DegreeRank => 0 else Degrees => hefts,
        MonomialOrder => if n == 0 then {} else {Weights => -(hefts ?? toList(n : 1)), GroupLex => n},
        Inverses => true, Global => false]))
degreesMonoid ZZ := n -> seriesMonoid(n, null)
degreesMonoid List := hefts -> seriesMonoid(#hefts, if #hefts > 0 then hefts)

seriesRing := memoize(M -> ZZ M)
degreesRing ZZ := degreesRing List := grading -> seriesRing degreesMonoid grading
