-- Other uses of expressions than showing them.

baseName Holder := x -> baseName x#0

assert Expression := claim -> if value claim =!= true then error("assertion failed:\n", toString net claim, " is false")
