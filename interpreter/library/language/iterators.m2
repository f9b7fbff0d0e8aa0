-- Iterators: functions that give the next item at each call, and then StopIteration.

export {"next"}

next = method()
next Iterator := items -> items()
iterator Iterator := identity
iterator VisibleList := iterator MutableList := iterator String := items -> (
    i := -1;
    Iterator(() -> if (i += 1) < #items then items#i else StopIteration))

iteratorOf := x -> (
    if lookup(iterator, class x) === null then error "expected a list, sequence, or iterable object";
    iterator x)

-- An iterator prints as what it was made from, which is the first variable that it keeps.
iteratorOver := (x, advance) -> Iterator(() -> (x; advance()))
net Iterator := items -> (
    if (name := variableNaming items) =!= null then return toString name;
    kept := first frames items;
    net FunctionApplication {iterator, if #kept > 0 then kept#0 else ()})

apply(Thing, Function) := (x, f) -> (
    items := iteratorOf x;
    iteratorOver(x, () -> if (item := next items) === StopIteration then item else f item))

select(Thing, Function) := {} >> o -> (x, test) -> (
    items := iteratorOf x;
    iteratorOver(x, () -> (
        while (item := next items) =!= StopIteration and not test item do null;
        item)))

accumulate(Function, Thing, Thing) := (f, total, x) -> apply(iteratorOf x, item -> total = f(total, item))
accumulate(Function, Thing) := (f, x) -> (
    items := iteratorOf x;
    accumulate(f, next items, items))

numberedIterator = x -> (
    i := -1;
    (lookup(apply, Thing, Function))(x, item -> (i += 1, item)))

joinIterators = iterables -> (
    (parts, i) := (apply(iterables, iteratorOf), 0);
    iteratorOver(toSequence iterables, () -> (
        while i < #parts do if (item := next parts#i) === StopIteration then i += 1 else return item;
        StopIteration)))
Iterator | Iterator := join
