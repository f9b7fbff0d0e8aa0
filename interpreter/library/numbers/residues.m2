-- Integers as elements of ZZ/n.

export {"mod"}

mod = (n, modulus) -> n_(ZZ/modulus)

sqrt RingElement := x -> (
    field := ring x;
    if not isFinitePrimeField field then error "square roots of ring elements are implemented only in prime fields";
    (sqrt(lift(x, ZZ), char field))_field)
