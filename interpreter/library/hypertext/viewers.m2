-- Showing a value outside the session: in a pager, a browser or a PDF viewer.

export {"pager", "show", "showHtml", "showTex"}

programFor := (variable, default) -> if getenv variable == "" then default else getenv variable
succeed := command -> if run command != 0 then error("command failed: ", command)
open := (variable, target) -> succeed(programFor(variable, "xdg-open") | " " | shellQuoted target)

pager = x -> ("!" | programFor("PAGER", "more") << net x << endl << close;)

-- A page that stands alone. Its formulas are left in TeX between dollar signs.
webPage = (title, x) -> html HTML {HEAD {LITERAL "<meta charset=\"utf-8\">\n", TITLE title}, BODY {x}}

show = method()
show URL := url -> open("WWWBROWSER", url#0)
show Hypertext := x -> (
    file := temporaryFileName() | ".html";
    file << webPage("Macaulay2", x) << close;
    open("WWWBROWSER", file))
show TEX := x -> (
    folder := temporaryFileName() | "/";
    makeDirectory folder;
    folder | "show.tex" << concatenate(
        "\\documentclass{article}\n\\usepackage{amsmath,amssymb,hyperref}\n\\begin{document}\n", tex x,
        "\n\\end{document}\n") << close;
    succeed("cd " | shellQuoted folder | " && pdflatex -interaction=batchmode show");
    open("PDFVIEWER", folder | "show.pdf"))

showHtml = x -> show DIV {x}
showTex = x -> show TEX tex x
