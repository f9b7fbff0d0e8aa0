-- Helpers that packages import from Core's private dictionary.

sortBy = key -> items -> sort(toList items, key)
nonempty = items -> select(items, item -> item =!= "")

noMethod = (f, arguments, outputs) -> error("no method found for applying ", toString f, " to ", toString arguments)
