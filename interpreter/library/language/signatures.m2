-- What a notebook asks of the method tables, for its error messages and its completion.

signaturesOf := f -> select(allMethods(), key -> key#0 === f)

written := key -> (
    (name, types) := (toString key#0, toString \ toList drop(key, 1));
    if not instance(key#0, Keyword) then concatenate(name, "(", demark(", ", types), ")")
    else if key#0 === symbol SPACE then demark(" ", types)
    else if #types == 2 then demark(" ", {types#0, name, types#1})
    else concatenate("(symbol ", name, ", ", types#0, ")"))

-- The methods of f that accept most of the arguments; among equals, those that take as many, and the earlier ones.
nearestSignatures = (f, arguments) -> (
    ranked := for key in signaturesOf f list (
        types := drop(key, 1);
        accepted := select(min(#types, #arguments), i -> types#i =!= Thing and instance(arguments#i, types#i));
        -- An operator has hundreds of methods, most of them beside the point.
        if #accepted == 0 and instance(f, Keyword) then continue;
        (-#accepted, abs(#types - #arguments), accepted, written key));
    last \ take(sort ranked, 5))

optionNames = f -> (
    if not instance(f, Function) then return {};
    tables := if options f === true then apply(signaturesOf f, key -> options lookup key) else {options f};
    sort unique flatten for t in tables list if instance(t, OptionTable) then toString \ keys t else continue)
