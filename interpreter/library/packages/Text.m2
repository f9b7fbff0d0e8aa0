newPackage("Text", Headline => "hypertext for documentation", Keywords => {"Miscellaneous"})

-- Core defines these, because help and ofClass need them.
exportFrom(Core, separate("\\s+", "ANCHOR BLOCKQUOTE BODY BOLD BR BUTTON CDATA CODE COMMENT DD DIV DL DT EM ExampleItem
    HEAD HEADER1 HEADER2 HEADER3 HEADER4 HEADER5 HEADER6 HR HREF HTML Hypertext HypertextContainer HypertextParagraph
    HypertextVoid IFRAME IMG INDENT INPUT IntermediateMarkUpType ITALIC KBD LABEL LATER LI LINK LITERAL M2CODE
    MarkUpType MENU META OL PARA PRE SAMP SCRIPT SMALL SPAN STRONG STYLE style SUB SUBSECTION SUP TABLE TD TEX TH
    TITLE TO TO2 TOH TR TT UL validate VAR"))
