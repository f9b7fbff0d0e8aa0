-- Tasks all run on one thread, so `parallelApply` makes none unless it is asked to.

export {"parallelApply"}

globalAssignment Mutex

parallelApply = method(Options => {Strategy => null})
parallelApply(BasicList, Function) := o -> (items, f) -> (
    if o.Strategy === null then toList apply(items, f)
    else if o.Strategy === "raw" then apply(apply(items, item -> schedule(f, item)), taskResult)
    else error "expected option Strategy to be null or \"raw\"")

-- Only one task runs at a time, which meets the promise of every mode.
export {"getIOThreadMode", "setIOExclusive", "setIOSynchronized", "setIOUnSynchronized"}

threadModes := new MutableHashTable
getIOThreadMode = file -> threadModes#(if file === () then stdio else file) ?? 1
(setIOUnSynchronized, setIOSynchronized, setIOExclusive) = apply((0, 1, 2), mode ->
    file -> scan(if file === () then {stdio, stderr} else {file}, each -> threadModes#each = mode))
