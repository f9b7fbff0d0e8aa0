-- Stand-ins for the interface to Macaulay2's engine, for the packages that import it from Core.
-- A raw object only wraps the ordinary one.

RawObject = new SelfInitializingType of BasicList
RawMatrix = new SelfInitializingType of RawObject
RawRingElement = new SelfInitializingType of RawObject

raw = method()
raw Matrix := f -> RawMatrix {f}
raw RingElement := f -> RawRingElement {f}

map(Ring, RawMatrix) := o -> (R, f) -> if ring f#0 === R then f#0 else substitute(f#0, R)

rawIndices = f -> indices f#0

-- The Koszul differential between two rows of monomials. Only the first variables, so many, carry signs.
rawKoszulMonomials = (skewCount, rows, columns) -> (
    (R, rowOf) := (ring rows#0, hashTable apply(pairs first entries rows#0, reverse));
    entriesOf := (j, m) -> for entry in pairs select(indices m, v -> v < skewCount) list (
        (place, v) := entry;
        if rowOf#?(m // R_v) then (rowOf#(m // R_v), j) => (-1)^place * R_v else continue);
    RawMatrix {map(source rows#0, source columns#0, flatten apply(pairs first entries columns#0, entriesOf))})
