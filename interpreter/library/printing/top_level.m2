-- What the top level prints for the value of a statement.

export {"truncateOutput"}
exportMutable {"debugError"}

outputLabel = () -> concatenate(interpreterDepth : "o", toString lineNumber)

-- A type's Wrap method fits its net to printWidth.
wrapWithRule = picture -> wrap(printWidth, "-", picture)
scan({VisibleList, Tally, RingElement}, T -> T.Wrap = wrapWithRule)
VerticalList.Wrap = identity
Number.Wrap = picture -> wrap(printWidth, picture)
QQ.Wrap = picture -> wrap(printWidth, "=", picture)
-- A taller text has been laid out by its author.
unlessTall := wrapper -> picture -> if height picture + depth picture <= 3 then wrapper picture else picture
String.Wrap = unlessTall Number.Wrap
Net.Wrap = unlessTall wrapWithRule

outputLimit := null
truncateOutput = limit -> (outputLimit = if instance(limit, ZZ) then limit;)
truncated := picture -> (
    if outputLimit === null or width picture <= outputLimit then return picture;
    lines := apply(unstack picture, line -> utf8substring(line, 0, max(0, outputLimit - 4)) | " ...");
    (stack lines)^(height picture - 1))

lastPrintedArea = 0
fitted := x -> (
    -- Some packages have a net method that gives another object to show.
    picture := truncated net net x;
    lastPrintedArea = width picture * (height picture + depth picture);
    wrapper := lookup(Wrap, class x);
    if wrapper === null or printWidth == 0 then picture else wrapper picture)

-- Calls f while a global variable has another value.
withSetting = (variable, setting, f) -> (
    previous := value variable;
    withCleanup(() -> (variable <- setting; f()), () -> variable <- previous))

narrowedBy = (columns, f) -> (
    withSetting(symbol printWidth, if printWidth > columns then printWidth - columns else printWidth, f))

-- A faulty net method must not keep a value from being seen.
debugError = () -> null
withoutNet := x -> (
    debugError = () -> net x;
    printerr "warning: net failed on this value, so its string is shown; debugError() repeats the failure";
    toString x)

Thing#{Standard, Print} = x -> (
    label := outputLabel() | " = ";
    picture := try narrowedBy(#label, () -> fitted x) except failure do
        if toString failure == "alarm occurred" then error failure else withoutNet x;
    << endl << label << picture << endl;)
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
