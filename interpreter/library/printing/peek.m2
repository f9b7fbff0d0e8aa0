-- Looking inside a value, past the way that its type prints.

export {"peek", "peek'", "pretty"}

peek = x -> peek'(1, x)
peek' = method()

-- At depth 0 a value is shown as usual.
inside := (levels, x) -> if levels <= 0 then net x else peek'(levels, x)
commaSeparated = (open, nets, close) -> horizontalJoin(open, toSequence between(", ", nets), close)
peekAtItems := (levels, items) -> apply(toList items, item -> inside(levels, item))

peek'(ZZ, Thing) := (levels, x) -> net x
peek'(ZZ, String) := (levels, text) -> if levels <= 0 then text else format text
peek'(ZZ, Net) := (levels, picture) -> if levels <= 0 then picture else netList {picture}

-- Plain lists and sequences use up no depth.
peek'(ZZ, List) := (levels, items) -> commaSeparated("{", peekAtItems(levels, items), "}")
peek'(ZZ, Sequence) := (levels, items) -> (
    commaSeparated(if #items == 1 then "1 : (" else "(", peekAtItems(levels, items), ")"))
peek'(ZZ, BasicList) := (levels, items) -> (
    if levels <= 0 then net items else net class items | commaSeparated("{", peekAtItems(levels - 1, items), "}"))
peek'(ZZ, RingElement) := (levels, f) -> if levels <= 0 then net f else net class f | "{" | toString f | "}"

peekAtPairs := (levels, title, entries) -> horizontalJoin(
    title, "{", stack sort apply(entries, (key, x) -> "" | inside(levels, key) | " => " | inside(levels, x)), "}")
peek'(ZZ, HashTable) := (levels, table) -> (
    if levels <= 0 then return net table;
    title := net class table | if parent table === Nothing then "" else " of " | net parent table;
    peekAtPairs(levels - 1, title, pairs table))
peek'(ZZ, Dictionary) := (levels, d) -> (
    if levels <= 0 then net d
    else peekAtPairs(levels - 1, net class d, apply(pairs d, (name, x) -> (format name, x))))

followedBy := (picture, text) -> (
    rows := unstack stack picture;
    (stack append(drop(rows, -1), last rows | text))^(height picture - 1))

-- Like net, but a long list is broken between its items.
pretty = method(Dispatch => Thing)
pretty Thing := x -> wrapWithRule net x
pretty VisibleList := items -> (
    flat := net items;
    if printWidth == 0 or width flat <= printWidth or #items == 0 then return flat;
    (open, close) := (
        if instance(items, Sequence) then ("(", ")") else if instance(items, Array) then ("[", "]") else ("{", "}"));
    nets := narrowedBy(2, () -> apply(toList items, pretty));
    rows := {};
    for i to #nets - 1 do (
        item := followedBy(nets#i, if i < #nets - 1 then "," else close);
        fits := #rows > 0 and #unstack stack(last rows | item) == 1 and width last rows + width item + 2 <= printWidth;
        rows = if fits then append(drop(rows, -1), last rows | " " | item) else append(rows, item));
    open | stack rows)
