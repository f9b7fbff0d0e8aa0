-- Tables of the operators.

export {"operatorAttributes", "seeParsing"}

isFixed := op -> match("^(=|:=|->|=>|===|=!=|!=|#|#\\?|\\.|\\.\\?|,|;|<-|<|<=|>|>=)$", toString op)
isOperator := op -> not match("^[][(){}a-zT]", toString op) or
    isMember(op, {symbol and, symbol or, symbol xor, symbol not, symbol (*)})

operatorAttributes = hashTable for row in operatorTable() list (
    (op, precedence, binary, unary, postfix) := row;
    if not isOperator op then continue;
    traits := set if isFixed op then {} else {Flexible};
    op => hashTable {
        if binary =!= null then Binary => traits,
        if unary =!= null then Prefix => traits,
        if postfix then Postfix => traits})

seeParsing = () -> (
    levels := partition(row -> apply(take(row, {1, 3}), strength -> strength ?? 0), operatorTable());
    heading := {"parsing" || "precedence", "binary" || "binding" || "strength",
        "unary" || "binding" || "strength", "operators"};
    Table prepend(heading, for level in sort keys levels list append(
        apply(toList level, strength -> if strength == 0 then "" else strength),
        demark("  ", sort apply(levels#level, row -> toString row#0)))))
