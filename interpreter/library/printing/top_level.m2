-- What the top level prints for the value of a statement.

export {"truncateOutput"}

outputLabel = () -> concatenate(interpreterDepth : "o", toString lineNumber)

-- A type's Wrap method fits its net to printWidth.
wrapWithRule = picture -> wrap(printWidth, "-", picture)
scan({VisibleList, Tally, RingElement, Net}, T -> T.Wrap = wrapWithRule)
VerticalList.Wrap = identity
Number.Wrap = picture -> wrap(printWidth, picture)
QQ.Wrap = picture -> wrap(printWidth, "=", picture)
String.Wrap = picture -> (
    if height picture + depth picture <= 1 then wrap(printWidth, picture)
    else stack apply(unstack picture, line -> wrap(printWidth, line)))

outputLimit := null
truncateOutput = limit -> (outputLimit = if instance(limit, ZZ) then limit;)
truncated := picture -> (
    if outputLimit === null or width picture <= outputLimit then return picture;
    lines := apply(unstack picture, line -> utf8substring(line, 0, max(0, outputLimit - 4)) | " ...");
    (stack lines)^(height picture - 1))

fitted := x -> (
    picture := truncated net x;
    wrapper := lookup(Wrap, class x);
    if wrapper === null or printWidth == 0 then picture else wrapper picture)

-- The net of x, with printWidth less by what the label takes.
pictureBeside = (label, x) -> (
    fullWidth := printWidth;
    if fullWidth > #label then printWidth = fullWidth - #label;
    (picture, failure) := trap fitted x;
    printWidth = fullWidth;
    if failure =!= null then error failure;
    picture)

Thing#{Standard, Print} = x -> (
    label := outputLabel() | " = ";
    << endl << label << pictureBeside(label, x) << endl;)
Nothing#{Standard, Print} = identity

-- A type's AfterPrint method gives what follows the colon: a value, a sequence of them, or null for no line.
Thing.AfterPrint = x -> class x
scan({ZZ, Boolean, Net, Nothing, Describe}, T -> T.AfterPrint = x -> null)
Expression.AfterPrint = x -> (Expression, " of class ", class x)

typeLineParts = (hook, x) -> (
    describer := lookup(hook, class x);
    if describer === null then () else select(deepSplice sequence describer x, part -> part =!= null))

scan({AfterPrint, AfterNoPrint}, hook -> Thing#{Standard, hook} = x -> (
    parts := typeLineParts(hook, x);
    if #parts > 0 then << endl << outputLabel() << " : " << horizontalJoin apply(parts, net) << endl;))
