-- Timing, profiling and tracing.

export {"benchmark", "on", "profileSummary"}

-- The processor time of one run, as the mean over enough runs to fill a second.
benchmark = text -> (
    f := value("() -> (" | text | "\n)");
    runs := 1;
    while (seconds := first timing for i to runs - 1 do f()) < 1 do runs *= 4;
    seconds / runs)

profileSummary = Command(pattern -> (
    rows := rsort(select(profiledLines(), row -> pattern === () or match(pattern, row#2)), row -> row#1);
    total := sum(rows, row -> row#1);
    shares := apply(take(rows, 20), (runs, seconds, position) -> {runs, format(4, 2, 100 * seconds / total), position});
    netList(join({{"#run", "%time", "position"}}, shares, {{1, format(4, total + 0.) | "s", "elapsed total"}}),
        Boxes => false, HorizontalSpace => 2)))

external := x -> try toExternalString x else toString x
reportLine := parts -> stderr << horizontalJoin apply(parts, net) << endl

-- The same function, which reports each call and its result.
on = {CallLimit => 100000, GenerateAssertions => false, Name => null} >> o -> f -> (
    (name, calls) := (o.Name ?? toString f, 0);
    x -> (
        count := calls += 1;
        report := (event, y) -> if not o.GenerateAssertions then
            reportLine("-- ", name, " (", count, ") ", event, " ", class y, ": ", y);
        report("called with", x);
        if count > o.CallLimit then error "call limit exceeded";
        y := f x;
        report("returned", y);
        if o.GenerateAssertions then reportLine("assert( ", name, "(", external x, ") === ", external y, " )");
        y))
