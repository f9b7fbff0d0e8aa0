-- Random choices among the elements of lists and sets.

randomSubset VisibleList := items -> items_(randomSubset(#items))
randomSubset(VisibleList, ZZ) := (items, size) -> items_(randomSubset(#items, size))
randomSubset Set := elements -> set randomSubset toList elements
randomSubset(Set, ZZ) := (elements, size) -> set randomSubset(toList elements, size)

shuffle(List, ZZ) := (items, size) -> shuffle randomSubset(items, size)

warned := false
random List := o -> items -> (
    if not warned then printerr "the behavior of random(List) will change soon; use shuffle(List) instead";
    warned = true;
    shuffle items)
