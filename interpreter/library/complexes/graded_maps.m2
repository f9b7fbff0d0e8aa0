-- What the maps of complexes share with the older maps of graded modules.

-- `build` makes a map of type T from its target, source and degree, and a function that gives its matrices.
installGradedMapMethods = (T, build) -> (
    source T := f -> f.source;
    target T := f -> f.target;
    degree T := f -> f.degree;
    ring T := f -> ring f.source;
    termwise := (f, change) -> build(target f, source f, degree f, i -> change f_i);
    - T := f -> termwise(f, minus);
    T - T := T => (f, g) -> f + -g;
    scan({RingElement, Number}, Scalar -> (
        Scalar * T := (c, f) -> termwise(f, g -> c * g);
        T * Scalar := (f, c) -> termwise(f, g -> g * c);
        Scalar + T := (c, f) -> c * id_(source f) + f;
        T + Scalar := (f, c) -> c + f;
        Scalar - T := (c, f) -> c + -f;
        T - Scalar := (f, c) -> -c + f));
    sum T := Matrix => f -> blockMap(sum target f, sum source f, (j, i) -> if j == i + degree f then f_i);
    minimalPresentation T := prune T := T => o -> f -> build(prune target f, prune source f, degree f, i -> prune f_i);
    T ++ T := T => (f, g) -> directSum(f, g);
    T _ Array := T => (f, names) -> f * (source f)_names;
    T ^ Array := T => (f, names) -> (target f)^names * f)

-- The direct sum of maps, between the sums D and C of their targets and sources.
diagonalMap = (build, D, C, maps) ->
    (d := commonDegree maps; build(D, C, d, i -> blockMap(D_(i + d), C_i, (j, k) -> if j == k then maps#j_i)))
commonDegree = maps -> if same apply(maps, degree) then degree maps#0 else error "expected maps of the same degree"
