-- TeX for tables, types and nets. Lists, names and expressions are typeset in Rust.

ZZ.texMath = "{\\mathbb Z}"
QQ.texMath = "{\\mathbb Q}"

texMath Net := picture -> concatenate(
    "\\begin{array}{l}", demark("\\\\\n", apply(unstack picture, texMath)), "\\end{array}")
texMath SymbolBody := body -> texMath getSymbol toString body
texMath IndexedVariableTable := x -> texMath try baseName x else toString x

texMath HashTable := table -> (
    if table.?texMath then table.texMath
    else texMath class table | texMath apply(sortedPairs table, (key, x) -> key => x))

summarized := x -> concatenate(
    texMath class x, "\\left\\{", if #x == 0 then "\\," else "\\ldots " | #x | "\\ldots", "\\right\\}")
texMath MutableList := summarized
texMath MutableHashTable := table -> (
    if table.?texMath then table.texMath
    else if variableNaming table === null then summarized table
    else texMath toString table)
texMath Set := members -> "\\texttt{set}\\ " | texMath keys members
texMath Package := P -> texMath toString P

aligned := rows -> concatenate("\\left\\{\\begin{aligned}", demark("\\\\", rows), "\\end{aligned}\\right\\}")
texMath VerticalList := items -> aligned apply(toList items, x -> "&" | texMath x)
texMath NumberedVerticalList := items -> aligned apply(#items, i -> toString i | ".\\quad&" | texMath items#i)

texMath Descent := tree -> concatenate(
    "\\left|\\begin{array}{l}",
    apply(sortedPairs tree, (root, below) -> (texMath root, if #below > 0 then (" : ", texMath below), "\\\\")),
    "\\end{array}\\right.")

tex Thing := x -> "$" | texMath x | "$"
tex String := texLiteral
tex Nothing := toString
tex RowExpression := parts -> concatenate apply(toList parts, tex)
tex Net := picture -> concatenate(
    "\\begin{tabular}[t]{l}", demark("\\\\\n", apply(unstack picture, texLiteral)), "\\end{tabular}")
