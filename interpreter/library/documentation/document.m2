-- Recording the documentation that a package gives.

export {"EXAMPLE", "SYNOPSIS", "beginDocumentation", "document", "undocumented"}

useDocumentationTools := () -> scan({"Text", "SimpleDoc"}, needsPackage)

-- A package's documentation is read only when it is asked for.
beginDocumentation = () -> (
    if not wantsDocumentation() then (
        currentPackage#"documentation not loaded" = true;
        currentPackage#"unread documentation" = (currentFileName, currentRowNumber(), dictionaryPath);
        return end);
    useDocumentationTools())

-- Runs the rest of the package's file, among the global names that the package saw.
readDocumentation = P -> if P#?"unread documentation" then (
    (file, row, dictionaries) := remove(P, "unread documentation");
    text := lines get file;
    start := 1 + last positions(take(text, row), line -> match("beginDocumentation", line));
    stop := position(text, line -> match("^endPackage", line)) ?? #text;
    outer := (loadedPackages, dictionaryPath, currentPackage, P#"test inputs");
    (dictionaryPath, currentPackage, P#"test inputs") = (dictionaries, P, new MutableList);
    failure := withCleanup(
        () -> last trap (useDocumentationTools(); loadLines(file, start, stop)),
        () -> (loadedPackages, dictionaryPath, currentPackage, P#"test inputs") = outer);
    if failure =!= null then printerr(
        "warning: some documentation of ", toString P, " needs LoadDocumentation => true: ", toString failure))

nodesOf = tag -> (
    home := if PackageDictionary#?(tag.Package) then value PackageDictionary#(tag.Package);
    if not instance(home, Package) then return new HashTable;
    readDocumentation home;
    home#"raw documentation")

-- The record of a node, which several keys may share, or null.
nodeOf = tag -> (
    own := currentPackage#"raw documentation";
    node := own#(format tag) ?? (nodesOf tag)#(format tag) ?? null;
    if node =!= null and node.?PrimaryTag then nodeOf node.PrimaryTag else node)

isDocumented = tag -> nodeOf tag =!= null or manualHeadline format tag =!= null
headlineOf = tag -> if (node := nodeOf tag) =!= null then node.Headline ?? null else manualHeadline format tag

ownTag := key -> makeDocumentTag(key, Package => currentPackage)
record := (tag, fields) -> currentPackage#"raw documentation"#(format tag) = hashTable join(fields, {
    symbol DocumentTag => tag,
    "filename" => currentFileName,
    "linenum" => currentRowNumber()})

document = method(Dispatch => Thing, Options => apply({
    Acknowledgement, BaseFunction, Caveat, Citation, Consequences, Contributors, ExampleFiles, Headline, Inputs, Key,
    Outputs, References, SeeAlso, SourceCode, Subnodes, Usage}, name -> name => null))
document List := o -> parts -> (
    (o, parts) = override(o, toSequence parts);
    if o.Key === null then error "missing Key";
    subjects := if instance(o.Key, List) then o.Key else {o.Key};
    tag := ownTag subjects#0;
    if currentPackage#"raw documentation"#?(format tag) and currentPackage =!= User
    then error("documentation already provided for ", format format tag);
    scan(drop(subjects, 1), key -> record(ownTag key, {PrimaryTag => tag}));
    record(tag, join(select(pairs o, (name, x) -> x =!= null), {(Description, nonnull deepSplice sequence parts)})))

undocumented = method(Dispatch => Thing)
undocumented List := subjects -> scan(subjects, undocumented)
undocumented Thing := key -> (record(ownTag key, {"undocumented" => true});)

EXAMPLE = method(Dispatch => Thing)
EXAMPLE String := input -> EXAMPLE {input}
EXAMPLE VisibleList := inputs -> TABLE prepend("class" => "examples", apply(nonnull splice toList inputs, input -> (
    TR TD if instance(input, String) then ExampleItem input else input)))
exampleBlock = parts -> EXAMPLE lines concatenate parts

-- An input or output is its text, after any of a name and a type, joined by arrows.
itemParts := item -> if instance(item, Option) then prepend(item#0, itemParts item#1) else {item}
isOptional := item -> instance(item, Option) and instance(item#0, Symbol)
isClass := x -> instance(x, Type) or instance(x, List) and #x > 0 and all(x, T -> instance(T, Type))

itemText := (item, defaults) -> (
    parts := itemParts item;
    name := if #parts > 1 and not isClass parts#0 then parts#0;
    type := first append(select(parts, isClass), null);
    text := if not isClass last parts and last parts =!= "" then last parts;
    details := splice {
        if type =!= null then SPAN ofClass type,
        if defaults#?name then SPAN {"default value ", toString defaults#name},
        if text =!= null and text =!= {} then SPAN text};
    if isOptional item then SPAN join({TT toString name, " => "}, between(", ", nonnull details))
    else SPAN between(", ", nonnull prepend(if name =!= null then TT name, details)))

-- The list that opens a page. `defaults` has the options of the function that it is about.
synopsisOf = (node, defaults) -> (
    field := name -> node#name ?? {};
    listed := (title, items) -> if #items > 0 then LI {title, UL items};
    described := items -> apply(items, item -> itemText(item, defaults));
    UL {
        if field Usage =!= {} then LI DL {"class" => "element", DT "Usage: ", DD M2CODE field Usage},
        if field BaseFunction =!= {} then LI {"Function: ", TO field BaseFunction},
        listed("Inputs:", described select(field Inputs, item -> not isOptional item)),
        listed("Optional inputs:", described select(field Inputs, isOptional)),
        listed("Outputs:", described field Outputs),
        listed("Consequences:", field Consequences)})

SYNOPSIS = method(Dispatch => Thing, Options => {
    BaseFunction => null, Consequences => {}, Heading => "Synopsis", Inputs => {}, Outputs => {}, Usage => null})
SYNOPSIS List := o -> parts -> SYNOPSIS splice(o, toSequence parts)
SYNOPSIS Thing := o -> parts -> DIV join({HEADER2 o.Heading, synopsisOf(o, new OptionTable)}, sequence parts)
