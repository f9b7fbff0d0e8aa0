-- Printing to files: plain strings, and files that collect their lines as nets.

export {"NetFile", "getNetFile", "newNetFile", "printString"}

printString = (file, x) -> file << if instance(x, Net) then x else concatenate x

-- The size of the terminal that the file is attached to, or zeros.
windowSize := file -> (
    answer := if file === stdio or file === stderr then try get "!stty size 2>/dev/null";
    numbers := select("[0-9]+", answer ?? "");
    if #numbers == 2 then apply(numbers, value) else {0, 0})
height File := file -> first windowSize file
width File := file -> last windowSize file

-- It holds the finished lines, and the parts of the open one.
NetFile = new Type of BasicList
newNetFile = () -> new NetFile from {new MutableList, new MutableList}
net NetFile := toString NetFile := file -> "<<a netfile>>"

NetFile << Thing := (file, x) -> (file#1#(#(file#1)) = net x; file)
NetFile << Manipulator := (file, action) -> (
    if action === endl then (
        file#0#(#(file#0)) = horizontalJoin file#1;
        while #(file#1) > 0 do remove(file#1, -1));
    file)
getNetFile = file -> toSequence file#0 | if #(file#1) > 0 then 1 : horizontalJoin file#1 else ()
