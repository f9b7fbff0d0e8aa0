-- Commands: functions that run when their name is the whole statement.

export {"Command"}

Command = new SelfInitializingType of BasicList
Command.GlobalAssignHook = globalAssignFunction
Command.GlobalReleaseHook = globalReleaseFunction
new Command from Function := (C, f) -> {f}
new Command from String := (C, line) -> {arguments -> run demark(" ", prepend(line, sequence arguments))}
Command Thing := (command, x) -> command#0 x
Command.AfterEval = command -> command()
options Command := command -> options command#0
methodOptions Command := command -> methodOptions command#0

-- These act as functions wherever a function is applied by an operator.
scan({Command, SelfInitializingType}, Callable -> (
    Callable \\ Thing := (f, x) -> f x;
    Thing // Callable := (x, f) -> f x;
    scan({VisibleList, String, VirtualTally}, Container -> (
        Container / Callable := (items, f) -> items / (x -> f x);
        Callable \ Container := (f, items) -> items / f))))
