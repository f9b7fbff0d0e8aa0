-- Hypertext as a net, for the terminal and for info files. `view` is `net` or `info`.

-- A layout is a list of nets, which are stacked, and of this mark.
blankLine := symbol blankLine

-- Containers that only group their parts, and so do not indent or frame them.
isTransparent := x -> instance(x, HypertextContainer) and lookup(net, class x) === lookup(net, HypertextContainer)
isSpaced := x -> instance(x, HypertextParagraph) and not any({PRE, DT, DD}, T -> instance(x, T))

textOf := (view, x) -> if instance(x, String) then x else if instance(x, Hypertext) then view x else net x

layout := (view, x) -> (
    (blocks, run) := (new MutableList, new MutableList);
    add := part -> blocks#(#blocks) = part;
    endRun := () -> if #run > 0 then (add wrap(printWidth, horizontalJoin run); run = new MutableList);
    visit := part -> (
        if instance(part, LATER) then visit expanded part
        else if instance(part, BR) then (if #run == 0 then add "" else endRun())
        else if isTransparent part then (endRun(); scan(childrenOf part, visit); endRun())
        else if isSpaced part then (endRun(); add blankLine; add view part; add blankLine)
        else if isBlock part then (endRun(); add view part)
        else run#(#run) = textOf(view, part));
    scan(childrenOf x, visit);
    endRun();
    toList blocks)

stacked := blocks -> (
    (started, owed) := (false, false);
    stack splice for block in blocks list (
        if block === blankLine then (owed = started; continue);
        spacer := if owed then "";
        (started, owed) = (true, false);
        (spacer, block)))

flow := (view, x) -> stacked layout(view, x)
inline := (view, x) -> horizontalJoin apply(childrenOf x, part -> textOf(view, part))
indented := (view, label, x) -> label | narrowedBy(width label, () -> view x)
underlined := (picture, mark) -> (
    columns := max(width picture, 2);
    pad(picture, columns) || concatenate(columns : mark))
quoted := text -> "\"" | text | "\""
cellsOf := (view, table) -> apply(childrenOf table, row -> apply(childrenOf row, view))

scan({net, info}, view -> (
    view Hypertext := x -> (
        if any(toList x, part -> isBlock part or instance(part, BR)) then flow(view, x) else inline(view, x));
    view HypertextContainer := view HypertextParagraph := x -> flow(view, x);
    view PRE := x -> inline(view, x);
    view COMMENT := view LITERAL := view SCRIPT := view STYLE := view TITLE := x -> "";
    view LATER := view TOH := x -> net textOf(view, expanded x);
    view TEX := x -> view SPAN texParts x;
    view HR := x -> concatenate(printWidth : "-");
    view IMG := x -> (hashTable attributesOf x)#"alt" ?? "";
    view KBD := x -> quoted toString inline(view, x);
    view SUB := x -> (inline(view, x))^-1;
    view SUP := x -> (inline(view, x))^1;
    view HREF := x -> if #x == 1 then x#0 else inline(view, SPAN drop(toList x, 1)) | " (see " | x#0 | " )";
    view HEADER1 := x -> underlined(inline(view, x), "*");
    view HEADER2 := x -> underlined(inline(view, x), "=");
    view HEADER3 := x -> underlined(inline(view, x), "-");
    view DD := x -> indented(view, "    ", DIV toList x);
    view UL := x -> stack apply(childrenOf x, item -> indented(view, "  * ", item));
    view OL := x -> stack for pair in pairs childrenOf x list indented(view, pad(3, toString pair#0) | ". ", pair#1);
    view INDENT := x -> (
        picture := narrowedBy(2, () -> flow(view, x));
        "| "^(height picture, depth picture) | picture)))

net TO := x -> quoted format x#0 | concatenate drop(toList x, 1)
net TO2 := x -> quoted x#1
net MENU := x -> flow(net, expanded x)
net TH := x -> underlined(flow(net, x), "-")
net TABLE := table -> (
    if isMember("class" => "examples", toList table)
    then netList(narrowedBy(6, () -> cellsOf(net, table)), HorizontalSpace => 2)
    else netList(cellsOf(net, table), Boxes => false, HorizontalSpace => 2))

info String := identity
info Nothing := x -> ""
infoNode := tag -> (if tag.Package === toString currentPackage then "" else "(" | tag.Package | ")") | format tag
infoLink := (text, tag) -> "*note " | text | ": " | infoNode tag | ","
info TO := x -> infoLink(format x#0 | concatenate drop(toList x, 1), x#0)
info TO2 := x -> infoLink(x#1, x#0)
info TABLE := table -> netList cellsOf(info, table)
info MENU := menu -> stack join({"* Menu:", ""}, splice apply(childrenOf menu, entry -> (
    if instance(entry, String) then ("", entry)
    else if not instance(entry#0, DocumentTag) then "* " | info entry
    else if infoNode entry#0 == format entry#0 then "* " | format entry#0 | "::"
    else pad("* " | format entry#0 | ": " | infoNode entry#0 | ".", 30) | "  " | (headlineOf entry#0 ?? ""))))
