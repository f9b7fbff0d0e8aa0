-- What the instances of a type are called in a sentence.

export {"synonym"}

irregularSynonyms := hashTable {
    "ZZ" => "integer", "QQ" => "rational number", "RR" => "real number", "CC" => "complex number",
    "RRi" => "real interval", "CCi" => "complex interval", "AtomicInt" => "atomic integer",
    "Boolean" => "Boolean value", "Time" => "timing result", "Describe" => "description",
    "Parenthesize" => "possibly parenthesized expression", "GaloisField" => "Galois field",
    "BettiTally" => "Betti tally", "MultigradedBettiTally" => "multigraded Betti tally",
    "GroebnerBasis" => "Gröbner basis", "GroebnerBasisOptions" => "Gröbner basis options",
    "ProjectiveHilbertPolynomial" => "projective Hilbert polynomial",
    "MethodFunctionSingle" => "method function with a single argument",
    "MethodFunctionBinary" => "associative binary method function"}

withoutSynonym := set {
    "Nothing", "Constant", "Partition", "Descent", "Eliminate", "ProductOrder", "URL", "Program", "ProgramRun",
    "RingFamily", "GlobalDictionary", "LocalDictionary", "Pseudocode", "PseudocodeClosure"}

-- Most of Core's types are called what their names spell out.
coreSynonym := T -> (
    name := toString T;
    if not Core.Dictionary#?name or value Core.Dictionary#name =!= T or withoutSynonym#?name then return null;
    if irregularSynonyms#?name then return irregularSynonyms#name;
    words := toLower replace("([a-z])([A-Z])", "\\1 \\2", name);
    if ancestor(Expression, T) and T =!= Holder and not match("expression$", words)
    then words | " expression" else words)

knownSynonym = T -> if T.?synonym then T.synonym else coreSynonym T
synonym = T -> knownSynonym T ?? "object of class " | toString T

indefiniteArticle = words -> if match("^[aeiouAEIOU]", words) and not match("^one ", words) then "an " else "a "
