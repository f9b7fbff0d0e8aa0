-- Where, below a prefix, an installation keeps each kind of file. PKG stands for the name of a package.

export {"currentLayout", "Layout"}
exportMutable {"prefixDirectory", "prefixPath"}

layoutUnder := (shared, machine) -> hashTable join(
    apply({
        "data" => "", "docdir" => "doc/Macaulay2/", "emacs" => "emacs/site-lisp/macaulay2/", "info" => "info/",
        "man" => "man/", "package" => "Macaulay2/PKG/", "packagedoc" => "doc/Macaulay2/PKG/",
        "packageexampleoutput" => "doc/Macaulay2/PKG/example-output/", "packagehtml" => "doc/Macaulay2/PKG/html/",
        "packages" => "Macaulay2/"},
        entry -> entry#0 => shared | "share/" | entry#1),
    apply({
        "bin" => "bin/", "lib" => "lib/", "libraries" => "lib/Macaulay2/lib/",
        "packagecache" => "lib/Macaulay2/PKG/cache/", "packagelib" => "lib/Macaulay2/PKG/",
        "program licenses" => "libexec/Macaulay2/program-licenses/", "programs" => "libexec/Macaulay2/bin/"},
        entry -> entry#0 => machine | entry#1))

Layout = hashTable {1 => layoutUnder("", ""), 2 => layoutUnder("common/", version#"machine" | "/")}
currentLayout = Layout#1

prefixDirectory = programPrefix
prefixPath = {prefixDirectory}
