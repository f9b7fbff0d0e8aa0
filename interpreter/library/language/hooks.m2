-- Hooks: lists of strategies for a function, which are tried newest first until one gives something.

export {"GlobalHookStore", "addHook", "hooks", "runHooks"}

protect Hooks
protect HookAlgorithms
protect HookPriority

GlobalHookStore = new MutableHashTable

hookedKeys := new MutableHashTable

-- The hooks of a method live with the youngest of its types, as the method does.
storeFor := (key, create) -> (
    owner := if instance(key, Sequence) then youngest key;
    if owner === null then GlobalHookStore
    else if owner.?Hooks then owner.Hooks
    else if create then owner.Hooks = new MutableHashTable
    else new MutableHashTable)

addHook = method(Options => {Strategy => null})
addHook(Symbol, Function) := addHook(Sequence, Function) := o -> (key, hook) ->
    addHook(storeFor(key, true), key, hook, o)
addHook(MutableHashTable, Thing, Function) := o -> (store, key, hook) -> (
    hookedKeys#key = true;
    entry := store#key ??= new MutableHashTable from {
        HookAlgorithms => new MutableHashTable, HookPriority => new MutableList};
    name := o.Strategy ?? #entry.HookPriority;
    if not entry.HookAlgorithms#?name then entry.HookPriority#(#entry.HookPriority) = name;
    entry.HookAlgorithms#name = hook)

runHooks = method(Options => true)
runHooks(Symbol, Thing) := runHooks(Sequence, Thing) := true >> o -> (key, arguments) ->
    runHooks(storeFor(key, false), key, arguments, o)
runHooks(MutableHashTable, Thing, Thing) := true >> o -> (store, key, arguments) -> (
    if not store#?key then return;
    strategies := store#key.HookAlgorithms;
    chosen := if o.?Strategy then o.Strategy;
    if chosen === null then (
        for name in reverse store#key.HookPriority do
            if (result := strategies#name arguments) =!= null then return result)
    else (
        if not strategies#?chosen then error("unrecognized Strategy => '", toString chosen, "' for ", toString key);
        strategies#chosen arguments))

-- What the hooks that packages have added make of a call, or null. It costs little where there are none.
hookResult = (key, arguments) -> if hookedKeys#?key then runHooks(key, arguments)

-- For a method with a strategy of last resort.
tryHooks = (key, arguments, fallback) -> runHooks(key, arguments) ?? fallback arguments

strategiesOf := (key, chosen) -> (
    store := storeFor(key, false);
    names := if store#?key then toList store#key.HookPriority else {};
    for name in names list if chosen === null or name === chosen then append(sequence key, Strategy => name) else continue)

hooks = method(Dispatch => Thing, Options => {Strategy => null})
hooks Symbol := hooks Sequence := o -> key -> hooks({key}, o)
hooks List := o -> keyList -> listForReference flatten apply(toList keyList, key -> strategiesOf(key, o.Strategy))
hooks Thing := o -> x -> hooks(toList methods x, o)

-- The function of an item that hooks has listed.
listedHook = item -> (
    key := unsequence drop(item, -1);
    (storeFor(key, false))#key.HookAlgorithms#(item#-1#1))
