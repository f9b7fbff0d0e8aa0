-- Mapping with tasks. They all run on one thread, so nothing is gained by making them unless the user asks to.

export {"parallelApply"}

parallelApply = method(Options => {Strategy => null})
parallelApply(BasicList, Function) := o -> (items, f) -> (
    if o.Strategy === null then toList apply(items, f)
    else if o.Strategy === "raw" then apply(apply(items, item -> schedule(f, item)), taskResult)
    else error "expected option Strategy to be null or \"raw\"")
