-- Sylvester's resultant.

export {"discriminant", "resultant", "sylvesterMatrix"}

sylvesterMatrix = method(TypicalValue => Matrix)
sylvesterMatrix(RingElement, RingElement, RingElement) := (f, g, x) -> (
    R := ring x;
    if ring f =!= R or ring g =!= R then error "expected elements of the same ring";
    if f == 0 or g == 0 then return map(R^1, R^1, 0);
    (m, n) := (degree(x, f), degree(x, g));
    shifts := (h, d, count) -> (
        row := coefficientsIn(x, d, h);
        apply(count, i -> join(toList(i : 0), row, toList(count - 1 - i : 0))));
    -- The columns stand for the powers of x, and the rows for the multiples of f and of g.
    descending := (count, shift) -> apply(count, i -> (count - 1 - i) * degree x + shift);
    map(R^(descending(n, degree f) | descending(m, degree g)), R^(descending(m + n, zeroDegree R)),
        shifts(f, m, n) | shifts(g, n, m)))

resultant = method(Options => {Algorithm => null})
resultant(RingElement, RingElement, RingElement) := o -> (f, g, x) -> (
    -- With many parameters the entries are small, and expanding the determinant is faster.
    hasFewVariables := ring f === ring x and ring g === ring x and index x =!= null and
        #unique join(indices f, indices g) <= 4;
    found := if hasFewVariables then engineResultant(f, g, index x);
    found ?? determinant sylvesterMatrix(f, g, x))

-- As in Macaulay2, the resultant with the derivative, with no change of sign or division by the lead coefficient.
discriminant = method(Options => {Algorithm => null})
discriminant(RingElement, RingElement) := o -> (f, x) -> resultant(f, diff(x, f), x)
