-- The primes of an ideal that is zero-dimensional over the rational functions in some of its variables (Gianni,
-- Trager and Zacharias). The other variables are at `bound`. The ideal is split along the factors of minimal
-- polynomials. The choices of elements and of points affect only the time that this takes.

dependentVariables = I -> sort first engineSmallestCovers(leadMonomials gb I, false)
freeVariables := (R, bound) -> select(numgens R, i -> not isMember(i, bound))

-- The lead terms of a Gröbner basis over the function field, as pairs of a monomial and a coefficient.
leadsOverFunctionField := (I, bound) -> (
    (S, there, back) := reordered(ring I, bound, {#bound, numgens ring I - #bound});
    G := generators gb there I;
    monomials := substitute(leadTerm G, matrix {take(generators S, #bound) | toList(numgens S - #bound : 1_S)});
    byMonomial := partition(first, apply(first entries monomials, first entries leadTerm(1, G), (m, form) ->
        (leadMonomial m, form)));
    minimal := (monomialIdeal monomials)_*;
    simplest := m -> contract(m, first sortedBy(apply(byMonomial#m, last), form -> (degree form, size form)));
    apply({minimal, apply(minimal, simplest)}, polynomials -> back matrix(S, {polynomials})))

-- The factors of the lead coefficients of that basis, and the dimension of the quotient ring as a vector space.
overFunctionField = (I, bound) -> I.cache#(symbol localize, bound) ??= (
    leads := leadMonomials gb I;
    (monomials, scalars) := if isSubset(indices leads, bound) then (leads, leads_{})
        else toSequence leadsOverFunctionField(I, bound);
    (sort unique flatten engineFactorsOfEntries scalars,
        if hasStandardGrading ring I then degree cokernel monomials
        else numColumns basis(cokernel monomials, Variables => (generators ring I)_bound)))

-- The largest ideal that is the same over the function field, and its length there.
contracted = (I, bound) -> (
    (divisors, length) := overFunctionField(I, bound);
    (saturateByAll(I, divisors), length))

-- Polynomials in one variable at an element, modulo I.
evaluation := (I, element) -> (
    powers := new MutableList from {1_(ring I)};
    power := n -> (while #powers <= n do powers#(#powers) = (element * last powers) % I; powers#n);
    g -> sum(listForm g, (e, c) -> c * power e#0))

largestMatrix := 2000

characteristicPolynomial := (I, element) -> (
    k := coefficientRing ring I;
    monomials := cover basis comodule I;
    products := last coefficients((element * monomials) % I, Monomials => monomials);
    line := (ring I).cache#(symbol factor, 1) ??= workingRing(k, 1, {});
    (engineCharacteristicPolynomial(products, line), evaluation(I, element)))

minimalPolynomial := (I, bound, element) -> (
    R := ring I;
    order := bound | freeVariables(R, bound);
    (S, there) := R.cache#(symbol factor, bound) ??= (
        T := workingRing(coefficientRing R, numgens R + 1, {MonomialOrder => Eliminate(#bound)});
        (T, map(T, R, apply(numgens R, i -> T_(position(order, j -> j == i))))));
    back := map(R, S, append((generators R)_order, element));
    (gcd first entries subringBasis gb(there I + (last generators S - there element)), g -> back g))

-- For the minimal or the characteristic polynomial of an element, the irreducible factors, each with its degree and its
-- multiplicity, and the function that evaluates such polynomials at the element.
eliminantFactors := (I, bound, element) -> (
    k := coefficientRing ring I;
    isNumeric := #bound == numgens ring I and (k === QQ or isFinitePrimeField k and char k < 2^31) and
        last overFunctionField(I, bound) <= largestMatrix;
    (relation, at) := if isNumeric then characteristicPolynomial(I, element) else minimalPolynomial(I, bound, element);
    t := last generators ring relation;
    powers := select(last engineFactor relation, (g, count) -> degree(t, g) > 0);
    (apply(powers, (g, count) -> (g, degree(t, g), count)), at))
totalDegree := factors -> sum(factors, (g, n, count) -> n * count)
isSeparating := (factors, length) -> sum(factors, (g, n, count) -> n) == length

-- Elements to try as generators of the residue field: the variables, linear forms, and then products too, which
-- small fields may need.
trialElement := (R, bound, attempt) -> (
    if attempt < #bound then return R_(bound#(-1 - attempt));
    next := privateRandom attempt;
    scalars := prepend(1_R, drop(allGenerators R, numgens R));
    pick := items -> items#(next(#items));
    coefficient := () -> (next(2 * attempt + 3) - attempt - 1) * pick scalars;
    sum(bound, i -> coefficient() * R_i) +
        sum(max(0, attempt - #bound - 3), k -> coefficient() * product(1 + next 3, j -> pick generators R)))

-- Whether fibers prove I prime. In a reduced fiber of full length, the points on one component have its length in
-- all, so a length that no points of some fiber add up to is ruled out.
hasPrimeFibers := (I, bound, length) -> (
    R := ring I;
    S := R.cache#(symbol factor, #bound) ??= workingRing(coefficientRing R, #bound, {});
    (everything, draw) := (toList(0 ..< #bound), privateRandom length);
    (possible, patience) := (2^length - 2, if char R == 0 then 2 else 3);
    for attempt from #bound + 1 when possible != 0 and patience > 0 do (
        patience -= 1;
        fiber := map(S, R, apply(numgens R, i ->
            if isMember(i, bound) then S_(position(bound, j -> j == i)) else draw 200 + 1));
        J := fiber I;
        if dim J != 0 or degree J != length then continue;
        factors := first eliminantFactors(J, everything, trialElement(S, everything, attempt));
        if not isSeparating(factors, length) then continue;
        fewer := possible & fold((sums, entry) -> sums | (sums << entry#1), 1, factors);
        if fewer != possible and char R > 0 then patience += 1;
        possible = fewer);
    possible == 0)

-- The map that raises the variables at `places` to the power q.
powerMap = (R, places, q) -> map(R, R, apply(numgens R, i -> if isMember(i, places) then R_i^q else R_i))

-- The number of elements of a field, or null if it is infinite.
sizeOfField = k -> if char k > 0 then (
    if k.?order then k.order else if not any(baseRingsOf k | {k}, A -> instance(A, FractionField))
    then (char k)^(degree flatRelations(k, ZZ/(char k))))

-- Over a finite field, the radical is the largest preimage under the powers of Frobenius (Matsumoto).
radicalByFrobenius := I -> (
    frobenius := powerMap(ring I, toList(0 ..< numgens ring I), sizeOfField coefficientRing ring I);
    while not isSubset(larger := preimage(frobenius, I), I) do I = larger;
    I)

-- An inseparable residue field may have no single generator. High enough p-th powers generate a separable algebra with
-- the same primes. Gives null if the algebra is separable already.
inseparablePrimes := (I, bound, length) -> (
    R := ring I;
    if char R == 0 or char R > length or sizeOfField coefficientRing R === null then return;
    q := char R;
    while q * char R <= length do q *= char R;
    powers := powerMap(R, bound, q);
    separable := preimage(powers, I);
    smaller := last overFunctionField(separable, bound);
    if smaller < length then for P in contractedPrimes(separable, bound, smaller) list
        radicalByFrobenius first contracted(I + powers P, bound))

halvesOf := items -> if #items == 1 then {items} else {take(items, #items // 2), drop(items, #items // 2)}

-- The parts of I on which each of the coprime polynomials vanishes, whose product is in I. Unlike a sum with one of
-- them, a colon ideal is contracted again.
partsAlong := (I, polynomials) -> (
    if #polynomials == 1 then return {I};
    halves := halvesOf polynomials;
    flatten apply(halves, reverse halves, (kept, others) ->
        partsAlong(quotient(I, fold((f, g) -> (f * g) % I, 1_(ring I), others)), kept)))

-- For a zero-dimensional I, its sum with each factor. Going by halves keeps most Gröbner bases small.
sumsAlong := (I, factors, at) -> flatten apply(halvesOf factors, half -> (
    J := ideal generators gb(I + at product(half, first) % I);
    if #half == 1 then {J} else sumsAlong(J, half, at)))

-- Triples of a contracted ideal, its length, and the degree of the subfield that the element generates in it.
splitAlong := (I, bound, length, factors, at) -> (
    if #bound == numgens ring I then return apply(sumsAlong(I, factors, at), factors, (J, entry) ->
        (J, if entry#2 == 1 and totalDegree factors == length then entry#1 else last overFunctionField(J, bound),
            entry#1));
    polynomials := apply(factors, at @@ first);
    -- Adding a factor is far cheaper once the other parts are gone.
    powers := apply(polynomials, factors, (g, entry) ->
        if #factors > 1 then fold((f, i) -> (f * g) % I, g, toList(2 .. entry#2)));
    apply(partsAlong(I, powers), toList(0 ..< #factors), (J, i) -> (
        (g, n, count) := factors#i;
        if count > 1 then append(contracted(J + polynomials#i, bound), n)
        else (J, if isSeparating(factors, length) then n else last overFunctionField(J, bound), n))))

-- The attempts before `start` are known not to split I.
primesFromAttempt = (I, bound, length, start) -> (
    isFinite := #bound == numgens ring I;
    if length == 1 or not isFinite and length > 2 and hasPrimeFibers(I, bound, length) then return {I};
    for attempt from start to start + #bound + 200 do (
        if attempt == start + #bound + 4 and (found := inseparablePrimes(I, bound, length)) =!= null then return found;
        (factors, at) := eliminantFactors(I, bound, trialElement(ring I, bound, attempt));
        if #factors == 1 and factors#0#1 == length then return {I};
        if #factors > 1 or factors#0#2 > 1 and at factors#0#0 % I != 0 then (
            next := if isFinite and char ring I == 0 then max(attempt + 1, #bound) else attempt + 1;
            return flatten apply(splitAlong(I, bound, length, factors, at), (J, smaller, subfield) ->
                if smaller == subfield then {J} else primesFromAttempt(J, bound, smaller, min(next, #bound)))));
    error "inseparable extensions of an infinite field of coefficients are not implemented")

-- The primes of an ideal that is contracted from a zero-dimensional one, of the given length, over the function field.
contractedPrimes = (I, bound, length) -> (
    R := ring I;
    free := freeVariables(R, bound);
    if length == 1 or #free != 1 or not (hasStandardGrading R and isHomogeneous I) then
        return primesFromAttempt(I, bound, length, 0);
    -- Points of projective space all lie in the chart where the free variable is 1.
    S := R.cache#(symbol factor, #bound) ??= workingRing(coefficientRing R, #bound, {});
    chart := map(S, R, insert(free#0, 1_S, generators S));
    back := map(R, S, (generators R)_bound);
    apply(primesFromAttempt(chart I, toList(0 ..< #bound), length, 0),
        P -> ideal homogenize(back generators gb P, R_(free#0))))

-- Over a perfect field, a zero-dimensional ideal with a squarefree polynomial in each variable is radical (Seidenberg).
radicalOfPoints = I -> (
    everything := toList(0 ..< numgens ring I);
    for x in reverse generators ring I do (
        (factors, at) := eliminantFactors(I, everything, x);
        if isSeparating(factors, last overFunctionField(I, everything)) then break;
        if (squarefree := at product(factors, first) % I) != 0 then I += squarefree);
    I)
