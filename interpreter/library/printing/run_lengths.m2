-- Lists written shortly, with n:x for repeats and a..b for consecutive integers or letters.

export {"runLengthEncode"}

isLetter := x -> instance(x, Symbol) and match("\\A[A-Za-z]\\z", toString x)
isFollowedBy := (a, b) -> (
    if instance(a, ZZ) then b === a + 1
    else isLetter a and isLetter b and match(toString a | toString b, concatenate("a" .. "z", "A" .. "Z")))

runLengthEncode = method(Dispatch => Thing)
runLengthEncode VisibleList := items -> (
    lengthOfRun := (start, follows) -> (
        n := 1;
        while start + n < #items and follows(items#(start + n - 1), items#(start + n)) do n += 1;
        n);
    start := 0;
    new class items from while start < #items list (
        x := items#start;
        steps := lengthOfRun(start, isFollowedBy);
        repeats := 0;
        while start < #items and items#start === x and (steps == 1 or lengthOfRun(start, isFollowedBy) == steps) do (
            repeats += 1;
            start += steps);
        once := if steps > 1 then BinaryOperation{symbol .., x, items#(start - 1)} else expression x;
        if repeats > 1 then BinaryOperation{symbol :, repeats, once} else once))
