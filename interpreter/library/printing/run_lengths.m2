-- Lists written shortly, with n:x for repeats and a..b for consecutive integers.

export {"runLengthEncode"}

runLengthEncode = method(Dispatch => Thing)
runLengthEncode VisibleList := items -> (
    start := 0;
    runOf := follows -> (n := 1; while start + n < #items and follows(items#(start + n - 1), items#(start + n)) do n += 1; n);
    new class items from while start < #items list (
        x := items#start;
        repeats := runOf((a, b) -> a === b);
        steps := runOf((a, b) -> instance(a, ZZ) and b === a + 1);
        start += max(repeats, steps);
        if repeats > 1 then BinaryOperation{symbol :, repeats, expression x}
        else if steps > 1 then BinaryOperation{symbol .., x, x + steps - 1}
        else expression x))
