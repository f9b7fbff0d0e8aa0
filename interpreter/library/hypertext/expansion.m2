-- Intermediate hypertext, in terms of the elements that HTML has.

expanded = method(Dispatch => Thing)
expanded Thing := identity
expanded LATER := x -> x#0()
expanded TOH := x -> SPAN {new TO from x, if (line := headlineOf x#0) =!= null then " -- " | line}

-- Strings are headings, and each run of other entries is a list.
expanded MENU := menu -> DIV prepend(HEADER3 "Menu", sublists(
    childrenOf menu, entry -> not instance(entry, String), links -> UL links, heading -> HEADER4 heading))

fonts := hashTable {"bf" => BOLD, "tt" => TT, "it" => ITALIC, "em" => EM}
markup := ///\$\$.*?\$\$|\$.*?\$|\{\\(bf|tt|it|em) +([^{}]*)\}|\\url\{([^{}]*)\}|(---?)///

-- Fonts, links and dashes become hypertext. Formulas stay as they are.
translated := text -> (
    start := 0;
    parts := while (found := regex(markup, start, text)) =!= null list (
        before := substring(start, found#0#0 - start, text);
        start = found#0#0 + found#0#1;
        group := i -> substring(found#i, text);
        (before,
            if found#1#1 > 0 then fonts#(group 1) group 2
            else if found#3#1 > 0 then HREF group 3
            else if found#4#1 > 0 then (if found#4#1 == 2 then "–" else "—")
            else group 0));
    toSequence append(splice parts, substring(start, text)))
texParts = x -> splice apply(childrenOf x, part -> if instance(part, String) then translated part else part)
