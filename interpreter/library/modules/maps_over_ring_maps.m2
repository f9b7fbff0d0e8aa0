-- Maps between modules over different rings.

-- The entries lie in the target's ring, on the generators of the source carried there by the ring map.
map(Module, Module, RingMap, Matrix) := Matrix => o -> (M, N, phi, f) -> (
    if target phi =!= ring M or source phi =!= ring N then
        error "expected a ring map from the ring of the source to that of the target";
    carried := map(M, phi cover N, f, Degree => o.Degree ?? 0);
    engineRetarget(carried, N, phi))
map(Module, Module, RingMap, List) := Matrix => o -> (M, N, phi, rows) ->
    map(M, N, phi, map(cover M, phi cover N, rows), o)
map(Module, Nothing, RingMap, Matrix) := Matrix => o -> (M, nothing, phi, f) -> (
    lower := phi.cache.DegreeLift ?? (d -> zeroDegree source phi);
    map(M, (source phi)^(-apply(degrees source map(M, , f, Degree => o.Degree), lower)), phi, f, o))
map(Module, Nothing, RingMap, List) := Matrix => o -> (M, nothing, phi, rows) -> map(M, , phi, matrix(ring M, rows), o)
map(Module, RingMap) := Matrix => o -> (M, phi) -> map(M, , phi, id_(cover M), o)

composedOverRingMaps = (f, g) -> (
    if ring source f =!= ring g or numColumns f != numRows g or
        not (isFreeModule source f and isFreeModule target g or source f == target g) then error "maps not composable";
    (outer, inner) := apply((f, g), h -> h.RingMap ?? id_(ring h));
    map(target f, source g, outer * inner, freeMap f * outer freeMap g,
        Degree => degree f + outer.cache.DegreeMap degree g))

joinedOverRingMap = (blocks, shared, summed, join) -> (
    phi := (first blocks).RingMap ?? null;
    if not all(blocks, f -> f.?RingMap and f.RingMap == phi and shared f === shared blocks#0) then
        error "expected maps over one ring map, with the same target or the same source";
    ends := (shared blocks#0, directSum apply(blocks, summed));
    (M, N) := if shared === target then ends else reverse ends;
    map(M, N, phi, freeMap join toList blocks, Degree => degree blocks#0))

-- The relations over the source ring among the columns of f, elements of a module over the target ring.
relationsOverSource = (phi, f, N) -> (
    (graph, into, back) := eliminationGraph phi;
    T := ring graph;
    hefts := heft target phi;
    F := T^(apply(degrees target f, d -> if hefts === null then 0 else -dotProduct(d, hefts)));
    inGraph := g -> map(F, , into g);
    found := modulo(inGraph freeMap f, inGraph presentation target f | F ** generators graph);
    map(N, , compress back subringBasis gb found))
