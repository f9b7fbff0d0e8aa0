-- Lattices: sublattices of ZZ^n given by the columns of a matrix.

export {"LLL", "Threshold", "gcdLLL", "gramm", "hermite", "isLLL", "kernelLLL"}

hermite = method(Options => {ChangeMatrix => false, Strategy => null})
hermite Matrix := o -> f -> (
    if ring f =!= ZZ then error "expected a matrix over ZZ";
    G := gb(f, Syzygies => o.ChangeMatrix);
    form := map(target f, ZZ^(numColumns f - numColumns generators G), 0) | generators G;
    if o.ChangeMatrix then (form, LLL syz G | getChangeMatrix G) else form)

thresholdOf := o -> lift(o.Threshold ?? 3/4, QQ)

-- The reduction is exact, whichever strategy is named.
LLL = method(Options => {ChangeMatrix => false, Strategy => null, Threshold => null})
LLL Matrix := o -> f -> (
    reduced := engineLLL(f, thresholdOf o);
    if o.ChangeMatrix then reduced else first reduced)

kernelLLL = method()
kernelLLL Matrix := f -> LLL syz f

gcdLLL = method(Options => {Strategy => null, Threshold => 3/4})
gcdLLL List := o -> numbers -> (
    row := matrix(ZZ, {numbers});
    if row == 0 then return (0, id_(source row));
    -- A heavy first coordinate leaves the kernel in all reduced vectors but the last.
    weight := 2^(#numbers) * sum(numbers, abs);
    change := last LLL(weight * row || id_(source row), ChangeMatrix => true, Threshold => o.Threshold);
    divisor := (row * change)_(0, #numbers - 1);
    (abs divisor, sign divisor * change))

-- The Gram-Schmidt vectors, their squared lengths, and the coefficients of the columns on them.
gramm = method()
gramm Matrix := f -> (
    (columns, orthogonal) := (entries transpose promote(f, QQ), {});
    along := (v, u) -> dotProduct(v, u) / dotProduct(u, u);
    for v in columns do orthogonal = append(orthogonal, fold((w, u) -> w - along(v, u) * u, v, orthogonal));
    (transpose matrix orthogonal, apply(orthogonal, u -> dotProduct(u, u)),
        matrix table(orthogonal, columns, (u, v) -> along(v, u))))

isLLL = method(Options => {Threshold => 3/4}, TypicalValue => Boolean)
isLLL Matrix := o -> f -> numColumns f == 0 or (
    (orthogonal, lengths, mu) := gramm f;
    all(1 ..< numColumns f, k ->
        all(k, j -> abs mu_(j, k) <= 1/2) and lengths#k >= (thresholdOf o - mu_(k - 1, k)^2) * lengths#(k - 1)))
