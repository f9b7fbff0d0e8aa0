-- The types and functions that rings, modules and ideals all refer to.

export {
    "GroebnerBasis", "Ideal", "MonomialIdeal", "RingMap", "coimage", "cokernel", "cover", "id", "ideal",
    "image", "inverse", "isInjective", "isSurjective", "isWellDefined", "kernel", "map", "matrix", "module",
    "source", "super", "target", "zero"}

Ideal = new Type of HashTable
MonomialIdeal = new Type of Ideal
RingMap = new Type of HashTable
GroebnerBasis = new Type of MutableHashTable

-- Makes a type print by way of its expressions.
printsAsExpression = T -> (
    net T := x -> net expression x;
    toString T := x -> toString expression x;
    texMath T := x -> texMath expression x;)

zero = x -> x == 0

map = method(Options => {Degree => null, DegreeLift => null, DegreeMap => null})
matrix = method(Options => {Degree => null})
ideal = method(Dispatch => Thing, TypicalValue => Ideal)
module = method()
source = method()
target = method()
cover = method()
super = method()
image = method()
coimage = method()
cokernel = method()
kernel = method(Options => {DegreeLimit => {}, Strategy => {}, SubringLimit => infinity})
inverse = method()
isInjective = method(TypicalValue => Boolean)
isSurjective = method(TypicalValue => Boolean)
isWellDefined = method(TypicalValue => Boolean)

-- The identity of an instance of T is made by id#T.
id = new ScriptedFunctor from {subscript => x -> (
    for T in ancestors class x do if (found := id#T ?? T#id ?? null) =!= null then return found x;
    error("no method for 'id' found for item of class ", toString class x))}
