-- How complexes and their maps are shown.

net Complex := C -> horizontalJoin between(" <-- ", apply(spots C, i -> stack(net nameOr(C_i, identity), " ", net i)))

-- Matrices with more entries than this are left off the arrows.
largestOnArrow := 400

texMath Complex := C -> concatenate apply(spots C, i -> (
    isShown := i > min C and numgens C_i * numgens C_(i - 1) <= largestOnArrow;
    label := if not isShown then "" else if C.dd_i == 0 then "0" else ("\\scriptsize \\begin{bmatrix}\n",
        between("\\\\\n", apply(entries C.dd_i, row -> between("&", apply(row, texMath)))), "\\end{bmatrix}");
    if i > min C then ("\\,\\xleftarrow{", label, "}\\,") else "",
    "\\underset{\\vphantom{\\Bigg|}", toString i, "}{", texMath C_i, "}"))

shownSpots := f -> if f.?supplier then mapSpots(target f, source f, degree f) else sort keys f.map
arrowAt := (f, i) -> MapExpression{target f_i, source f_i, f_i}

net ComplexMap := f -> if #(shown := shownSpots f) == 0 then "0" else stack between("",
    apply(shown, i -> horizontalJoin(net(i + degree f), " : ", net arrowAt(f, i), " : ", net i)))
expression ComplexMap := f -> if #(shown := shownSpots f) == 0 then expression 0 else
    new VerticalList from apply(shown, i -> RowExpression{i + degree f, ":", arrowAt(f, i), ":", i})
texMath ComplexMap := f -> texMath expression f
