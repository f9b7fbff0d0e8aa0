-- Removing the units from the differentials of a complex of free modules.

export {"PruningMap", "UnitTest", "minimize", "minimizingMap", "pruneComplex"}

isScalarUnit := x -> x != 0 and (instance(x, Number) or isScalar x) and isUnit x
firstUnit := (f, isPivot) -> (
    for row in pairs entries f do if (column := position(row#1, isPivot)) =!= null then return (row#0, column))

-- The smaller complex, with its inclusion and the projection onto it. Each unit splits off an exact summand.
withoutUnitEntries := (C, isPivot) -> (
    if not isFree C then error "expected a complex of free modules";
    (d, into, onto) := toSequence for start in {i -> C.dd_i, i -> id_(C_i), i -> id_(C_i)} list
        new MutableHashTable from apply(toList(min C .. max C + 1), i -> i => start i);
    for i from min C + 1 to max C do while (place := firstUnit(d#i, isPivot)) =!= null do (
        (r, c) := place;
        reciprocal := (d#i_(r, c))^-1;
        (column, row) := (reciprocal * d#i_{c}, d#i^{r});
        onto#(i - 1) = submatrix'(onto#(i - 1) - column * onto#(i - 1)^{r}, {r}, );
        into#i = submatrix'(into#i - reciprocal * into#i_{c} * row, , {c});
        (onto#i, into#(i - 1)) = (submatrix'(onto#i, {c}, ), submatrix'(into#(i - 1), , {r}));
        (d#(i - 1), d#(i + 1)) = (submatrix'(d#(i - 1), , {r}), submatrix'(d#(i + 1), {c}, ));
        d#i = submatrix'(d#i - column * row, {r}, {c}));
    used := select(spots C, i -> numColumns d#i > 0);
    D := if #used == 0 then complex (ring C)^0
        else complexWith(ring C, first used, last used, i -> source d#i, (i, M, N) -> map(M, N, d#i));
    (D, mapWith(C, D, 0, i -> into#i), mapWith(D, C, 0, i -> onto#i)))

minimize = method()
minimize Complex := Complex => C -> C.cache.minimize ??= (
    (D, inclusion, projection) := withoutUnitEntries(C, isScalarUnit);
    D.cache.minimizingMap = projection;
    D)

pruneComplex = method(Options => {PruningMap => true, UnitTest => isUnit})
pruneComplex Complex := Complex => o -> C -> (
    (D, inclusion, projection) := withoutUnitEntries(C, x -> x != 0 and o.UnitTest x);
    if o.PruningMap then D.cache.pruningMap = inclusion;
    D)
