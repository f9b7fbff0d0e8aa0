-- Outlines to start a package or a documentation node from.

export {"docTemplate", "packageTemplate"}

slashes := "///"
docTemplate = demark(newline, {
    "doc " | slashes, "Key", "Headline", "Usage", "Inputs", "Outputs", "Description", "  Text", "  Example", "Caveat",
    "SeeAlso", slashes})

packageTemplate = method()
packageTemplate String := name -> demark(newline, {
    "newPackage(" | format name | ",",
    "    Version => \"0.1\",",
    "    Headline => \"\",",
    "    Authors => {{Name => \"\", Email => \"\"}})",
    "", "export {}", "", "beginDocumentation()", "",
    replace("^Key$", "Key\n  " | name, docTemplate),
    "", "TEST " | slashes, "assert true", slashes})
