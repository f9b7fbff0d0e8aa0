-- Hypertext as LaTeX.

body := x -> concatenate apply(childrenOf x, tex)
surrounded := (open, close) -> x -> open | body x | close
-- A space ends a command, unless another command follows.
grouped := (open, text, close) -> open | replace("(\\\\char[0-9]+) $", "\\1", text) | close
verbatim := text -> demark("\\ ", apply(separate(" ", text), texLiteral))
typewritten := x -> grouped("\\begingroup\\tt ", concatenate apply(childrenOf x, part -> (
    if instance(part, String) then verbatim part else tex part)), "\\endgroup{}")

tex Hypertext := body
texMath Hypertext := x -> concatenate apply(childrenOf x, texMath)
tex PARA := tex DT := tex DD := surrounded("\n\\par ", "")
tex STRONG := tex BOLD := surrounded("{\\bf ", "}")
tex ITALIC := surrounded("{\\sl ", "}")
tex EM := surrounded("{\\em ", "}")
tex TT := tex KBD := tex SAMP := tex VAR := typewritten
tex BR := x -> "\n\\hfill\\break\n"
tex HR := x -> "\n\\hfill\\break\\hrulefill\n"
tex IMG := x -> tex net x
tex COMMENT := x -> "\n% " | replace("\n", "\n% ", concatenate childrenOf x) | "\n"
tex LITERAL := tex STYLE := x -> ""
tex TEX := x -> concatenate apply(childrenOf x, part -> if instance(part, String) then part else tex part)
tex LATER := tex MENU := tex TOH := x -> tex expanded x
tex TO := x -> tex TT format x#0
tex TO2 := x -> tex TT x#1
tex HREF := x -> "\\href{" | texLiteral urlEncode x#0 | "}{" | tex last x | "}"

heading := size -> surrounded(
    "\n\\par \\medskip\\noindent\\begingroup\\" | size | "\\bf\n", "\\endgroup\n\\par \\smallskip%\n")
tex HEADER1 := tex HEADER2 := heading "Large"
tex HEADER3 := tex HEADER4 := heading "large"
tex HEADER5 := tex HEADER6 := heading "normalsize"

listing := kind -> x -> concatenate(
    "\\begin{", kind, "}\n", apply(childrenOf x, item -> ("\\item ", tex item, "\n")), "\\end{", kind, "}\n")
tex UL := listing "itemize"
tex OL := listing "enumerate"

tex PRE := tex CODE := x -> concatenate(
    "\\begingroup\\tt \n\\penalty-200\n\\vskip 4.75pt\n",
    apply(unstack net PRE toList x, line -> grouped("", verbatim line, "\\leavevmode\\hss\\endgraf\n")),
    "\\endgroup{}\\vskip 4.75pt\n\\penalty-200\\par{}\n")
