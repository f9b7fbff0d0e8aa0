-- Files that collect what is printed to them as nets, one for each line.

export {"NetFile", "getNetFile", "newNetFile"}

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
