-- How numbers and their rings are shown. The digits of inexact numbers come from `toString`.

-- A number that stands alone shows every meaningful digit.
withAllDigits = (show, x) ->
    withSetting(symbol printingPrecision, 0, () -> withSetting(symbol printingAccuracy, -1, () -> show x))
InexactNumber#{Standard, Print} = x -> withAllDigits(Thing#{Standard, Print}, x)
InexactNumber.AfterPrint = x -> (class x, " (of precision ", precision x, ")")

bare := x -> unhold expression x

expression QQ := q -> (
    if denominator q == 1 then expression numerator q
    else if q < 0 then Minus {expression(-q)}
    else Divide {bare numerator q, denominator q})
expression RR := x -> if x < 0 then Minus {bare(-x)} else if x == 1 then expression 1 else hold x
expression CC := z -> (
    if not isFinite z then return hold z;
    (a, b) := (realPart z, imaginaryPart z);
    multiple := if abs b == 1 then ii else Product {abs b, ii};
    imaginary := if b < 0 then Minus {multiple} else multiple;
    if b == 0 then expression(if a == 0 then 0 else a)
    else if a == 0 then expression imaginary
    else Sum {bare a, imaginary})

net QQ := q -> net expression q
texMath QQ := q -> texMath expression q
precedence Constant := precedence InfiniteNumber := x -> precedence 0

for show in {net, toString, toExternalString} do (
    show Constant := c -> toString c#0;
    show InfiniteNumber := x -> if x > 0 then "infinity" else "-infinity";
    show IndeterminateNumber := x -> "indeterminate")

constantsInTeX := hashTable {
    "pi" => "\\pi", "ii" => "\\mathbf{i}", "EulerConstant" => "\\gamma", "CatalanConstant" => "\\mathrm{G}"}
texMath Constant := c -> constantsInTeX#(toString c) ?? texMath c#0
texMath InfiniteNumber := x -> if x > 0 then "\\infty" else "{-\\infty}"
texMath IndeterminateNumber := x -> "\\texttt{indeterminate}"
texMath RR := x -> (
    if not isANumber x then return "\\texttt{NotANumber}";
    if isInfinite x then return texMath(sign x * infinity);
    parts := separate("e", format(printingPrecision, printingAccuracy, printingLeadLimit, printingTrailLimit, "e", x));
    if #parts == 1 then "{" | texInThrees parts#0 | "}"
    else (if parts#0 == "1" then "" else if parts#0 == "-1" then "-" else "{" | parts#0 | "}\\cdot ")
        | "10^{" | parts#1 | "}")
texMath CC := z -> if isFinite z then texMath expression z else texMath abs z
texMath RRi := x -> "\\big[" | texMath left x | "," | texMath right x | "\\big]"
texMath CCi := z -> texMath realPart z | "+" | texMath imaginaryPart z | "\\mathbf{i}"

mathML RR := x -> "<mn>" | toString x | "</mn>"
mathML QQ := q -> "<mfrac>" | mathML numerator q | mathML denominator q | "</mfrac>"
mathML InfiniteNumber := x -> if x > 0 then "<mrow><mi>&infin;</mi></mrow>" else "<mo>-</mo><mi>&infin;</mi>"

expression InexactField := field -> Subscript {ring field, precision field}
net InexactField := field -> net expression field
toString InexactField := toExternalString InexactField := field -> toString expression field
texMath InexactField := field -> texMath expression field

texMath InexactFieldFamily := family -> family.texMath
RR.texMath = "{\\mathbb R}"
CC.texMath = "{\\mathbb C}"
RRi.texMath = "{\\square\\mathbb R}"
CCi.texMath = "{\\square\\mathbb C}"

-- The parent of a family's fields is shown as the family with a star.
starredFamilies := hashTable {InexactNumber' => InexactNumber, RR' => RR, CC' => CC, RRi' => RRi, CCi' => CCi}
scan({net, toString}, show -> (
    byName := lookup(show, Type);
    show Type := T -> if starredFamilies#?T and (show === net or T =!= InexactNumber') then show Subscript {starredFamilies#T, "*"} else byName T))
scanPairs(starredFamilies, (T, family) -> if family.?texMath then T.texMath = family.texMath | "_*")
