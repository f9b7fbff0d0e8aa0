-- The arithmetic of tallies and sets.

positivePart := t -> selectValues(t, count -> count > 0)
addCounts := (s, t) -> merge(s, t, (m, n) -> if m + n == 0 then continue else m + n)
negated := t -> applyValues(t, minus)

- VirtualTally := negated
VirtualTally + VirtualTally := addCounts
VirtualTally - VirtualTally := (s, t) -> addCounts(s, negated t)
Number * VirtualTally := (n, t) -> if n == 0 then new class t else applyValues(t, count -> n * count)
- Tally := t -> new Tally
Tally - Tally := (s, t) -> positivePart addCounts(s, negated t)
Number * Tally := (n, t) -> positivePart applyValues(t, count -> n * count)

VirtualTally ** VirtualTally := (s, t) -> combine(s, t, identity, times, plus)
VirtualTally ^** ZZ := (t, n) -> (
    if n < 0 then error "expected a non-negative integer";
    if n == 0 then new class t from hashTable {() => 1}
    else if n == 1 then applyKeys(t, item -> 1 : item)
    else fold((tuples, factor) -> tuples ** factor, n : t))

VirtualTally ? VirtualTally := (s, t) -> (
    signs := unique apply(values addCounts(s, negated t), count -> count ? 0);
    if #signs == 0 then symbol == else if #signs == 1 then signs#0 else incomparable)
VirtualTally == VirtualTally := (s, t) -> (s ? t) === symbol ==

asTally := n -> if n == 0 then new VirtualTally else error "a tally can be compared with no integer but 0"
VirtualTally == ZZ := (t, n) -> t == asTally n
ZZ == VirtualTally := (n, t) -> t == asTally n
VirtualTally ? ZZ := (t, n) -> t ? asTally n
ZZ ? VirtualTally := (n, t) -> asTally n ? t

sum VirtualTally := t -> sum(pairs t, (item, count) -> count * item)
product VirtualTally := t -> product(pairs t, power)
sum Set := s -> sum keys s
product Set := s -> product keys s

VirtualTally / Function := (t, f) -> applyKeys(t, f, plus)
Set / Function := (s, f) -> applyKeys(s, f, first)
Function \ VirtualTally := (f, t) -> t / f

partition(Function, VirtualTally) := (f, t) -> partition(f, t, {})
partition(Function, VirtualTally, VisibleList) := (f, t, required) ->
    applyValues(partition(f, keys t, required), items -> new class t from hashTable apply(items, x -> (x, t#x)))

commonest VisibleList := items -> commonest tally items
commonest Tally := t -> (
    most := max values t;
    select(keys t, item -> t#item === most))

new Set from HashTable := (S, t) -> set keys t
installMethod(union, {} >> o -> () -> set {})
union Set := intersect Set := {} >> o -> identity
