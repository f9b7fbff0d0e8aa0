-- Modules, each a subquotient of a free module.

export {
    "comodule", "isFreeModule", "isIdeal", "isModule", "isQuotientModule", "isSubmodule", "isSubquotient",
    "relations", "schreyerOrder", "subquotient"}

Module.synonym = "module"

-- Equal modules are often made anew, so a module's name goes with its value.
moduleNames := new MutableHashTable
Module.GlobalAssignHook = (name, M) -> (globalAssignFunction(name, M); moduleNames#M ??= name)
Module.GlobalReleaseHook = (name, M) -> (
    globalReleaseFunction(name, M);
    if moduleNames#?M and moduleNames#M === name then remove(moduleNames, M))
shortForm = M -> if isFreeModule M then expression M else moduleNames#M ?? null

ring Module := M -> M.ring
numgens Module := M -> M.numgens
degrees Module := engineDegrees

Ring ^ ZZ := RingFamily ^ ZZ := Module => engineFreeModule
Ring ^ List := RingFamily ^ List := Module => (R, twists) -> (
    R = asRing R;
    engineFreeModule(R, apply(splice twists, d -> -asDegree(R, d))))
module Ring := R -> if R.?cache then R.cache.module ??= R^1 else R^1
module RingFamily := F -> module default F
module Module := identity

isModule = predicate()
isModule Module := M -> true
isFreeModule = predicate()
isFreeModule Module := M -> not M.?generators and not M.?relations
isSubmodule = predicate()
isSubmodule Module := M -> not M.?relations
isQuotientModule = predicate()
isQuotientModule Module := M -> not M.?generators
isIdeal = predicate()
isIdeal Module := M -> isSubmodule M and numgens ambient M == 1

ambient Module := M -> if M.?generators then target M.generators else if M.?relations then target M.relations else M
cover Module := M -> if M.?generators then source M.generators else ambient M
super Module := M -> if M.?generators then subquotient(ambient M, null, M.relations ?? null) else M
generators Module := o -> M -> M.generators ?? (M.cache.generators ??= id_(ambient M))
relations = method()
relations Module := M -> M.relations ?? map(ambient M, (ring M)^0, 0)

-- Columns of coordinates on the generators of M, as columns of its ambient module.
inAmbient = (M, f) -> if M.?generators then M.generators * cover f else cover f

-- A map of degree zero between free modules, with the same columns.
asGenerators = f -> (
    f = cover f;
    if all(degree f, zero) then f else map(target f, source f ** (ring f)^{-degree f}, f))

subquotient = method(TypicalValue => Module)
scan({Matrix, Nothing}, G -> scan({Matrix, Nothing}, R ->
    subquotient(Module, G, R) := (M, spanning, vanishing) -> (
        if any({spanning, vanishing}, f -> f =!= null and (ring f =!= ring M or numRows f != numgens M)) then
            error "expected maps with the given module as target";
        F := ambient M;
        inside := f -> asGenerators map(F, source cover f, inAmbient(M, f), Degree => degree f);
        spanning = if spanning =!= null then inside spanning else M.generators ?? null;
        vanishing = if vanishing =!= null then inside vanishing;
        if M.?relations then vanishing = if vanishing === null then M.relations else vanishing | M.relations;
        if vanishing =!= null and vanishing == 0 then vanishing = null;
        if spanning === null and vanishing === null then F else engineSubquotient(F, spanning, vanishing))))
subquotient(Matrix, Matrix) := subquotient(Matrix, Nothing) := (f, g) -> subquotient(target f, f, g)
subquotient(Nothing, Matrix) := (f, g) -> subquotient(target g, f, g)

image Matrix := Module => f -> f.cache.image ??= subquotient(f, null)
cokernel Matrix := Module => f -> f.cache.cokernel ??= subquotient(null, f)
image RingElement := f -> image matrix f
cokernel RingElement := cokernel Number := f -> cokernel matrix f
coimage Matrix := Module => f -> source f / kernel f
comodule = method()
comodule Module := M -> cokernel super map(M, M, 1)

presentation Module := M -> M.cache.presentation ??= (
    if M.?generators then modulo(M.generators, M.relations ?? null) else relations M)
protect ReduceHooks
protect ContainmentHooks
reduceInModule = (f, M) -> (
    if not (ring M).?lacksGroebnerBases then engineRemainder(f, (gb presentation M).RawComputation)
    else if (reduced := runHooks(ReduceHooks, (M, raw freeMap f))) =!= null then reduced#0
    else f)
inSpan = (f, g) -> hookResult(ContainmentHooks, (f, g)) ?? reducesToZero(f, g)

-- The generators followed by the relations.
spanningColumns = M -> M.cache.spanningColumns ??= if M.?relations then generators M | M.relations else generators M

requireSameAmbient = (M, N) -> (
    if ring M =!= ring N then error "expected modules over the same ring";
    if numgens ambient M != numgens ambient N then error "expected submodules of the same module")
sameSpan = (f, g) -> f === g or inSpan(f, g) and inSpan(g, f)

isSubquotient = method(TypicalValue => Boolean)
isSubquotient(Module, Module) := (M, N) -> ring M === ring N and ambient M === ambient N and
    inSpan(spanningColumns M, spanningColumns N) and inSpan(relations N, relations M)
isSubset(Module, Module) := (M, N) -> isSubquotient(M, N) and inSpan(relations M, relations N)
Module == Module := (M, N) -> M === N or (
    if ambient M === ambient N then isSubset(M, N) and inSpan(spanningColumns N, spanningColumns M)
    else ring M === ring N and isSubmodule M and isSubmodule N and M == 0 and N == 0)
Module == ZZ := (M, n) -> (
    if n != 0 then error "attempted to compare module to nonzero integer";
    if M.?relations then inSpan(generators M, M.relations) else generators M == 0)
ZZ == Module := (n, M) -> M == n
Module ? Module := (M, N) -> if rank M != rank N then rank M ? rank N else degrees M ? degrees N

isHomogeneous Module := M -> M.cache.isHomogeneous ??= isHomogeneous ring M and
    (not M.?generators or isHomogeneous M.generators) and (not M.?relations or isHomogeneous M.relations)

Module + Module := (M, N) -> (
    requireSameAmbient(M, N);
    if not sameSpan(relations M, relations N) then error "expected submodules of the same module";
    subquotient(ambient M, if M.?generators and N.?generators then M.generators | N.generators, relations M))
Module / Module := (M, N) -> (
    requireSameAmbient(M, N);
    if N.?generators then subquotient(ambient M, M.generators ?? null, N.generators | relations M)
    else cokernel id_(ambient M))
Module / Ideal := (M, I) -> M / (I * M)
Module / RingElement := (M, f) -> M / ideal f
Module / Vector := (M, v) -> M / image matrix v
Module / List := Module / Sequence := (M, items) -> (
    if #items == 0 then M
    else if all(items, v -> instance(v, Vector)) then M / image matrix toList items
    else M / promote(ideal items, ring M))
RingElement * Module := ZZ * Module := (f, M) -> subquotient(ambient M, f ** generators M, relations M)
Module * RingElement := Module * ZZ := (M, f) -> subquotient(ambient M, generators M ** f, relations M)

schreyerOrder = method()
schreyerOrder Matrix := f -> map(target f, engineSchreyerSource f, f)
schreyerOrder Module := F -> (
    monomials := engineSchreyerMonomials F;
    if monomials === null then map(F, F, 0) else map(F, , diagonalMatrix(ring F, monomials)))

-- Printing.

moduleExpression := (M, shown, free) -> (
    if M.?generators and M.?relations then Adjacent{hold subquotient, (shown M.generators, shown M.relations)}
    else if M.?generators then Adjacent{hold image, shown M.generators}
    else if M.?relations then Adjacent{hold cokernel, shown M.relations}
    else Superscript{unhold expression ring M, free})
hasDegreeZero = M -> all(degrees M, d -> all(d, zero))

moduleZero = new (new Type of ZeroExpression) from {0}
expression Module := M -> moduleExpression(M, expression,
    if numgens M == 0 then moduleZero else expression numgens M)
describe Module := M -> Describe moduleExpression(M, f -> (describe f)#0,
    if hasDegreeZero M then hold numgens M else expression runLengthEncode(-degrees M))
toExternalString Module := M -> toString describe M
printsAsExpression Module

Module.AfterPrint = M -> (
    ring M, "-module",
    if M.?generators and M.?relations then (", subquotient of ", ambient M)
    else if M.?generators then (", submodule of ", ambient M)
    else if M.?relations then (", quotient of ", ambient M)
    else if numgens M == 0 then ()
    else if hasDegreeZero M then ", free"
    else (", free, degrees ", runLengthEncode if degreeLength ring M == 1 then flatten degrees M else degrees M))
