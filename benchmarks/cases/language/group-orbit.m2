-- the elements of the Mathieu group M12, by closing a set under its generators
movers = {{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0, 11}, {0, 1, 6, 9, 5, 3, 10, 2, 8, 4, 7, 11}, {11, 10, 5, 7, 8, 2, 9, 3, 4, 6, 1, 0}};
frontier = {toList(0..11)};
seen = new MutableHashTable from {frontier#0 => true};
while #frontier > 0 do frontier = flatten for g in frontier list for m in movers list (
    h := g_m;
    if seen#?h then continue;
    seen#h = true;
    h);
print sort pairs tally apply(keys seen, g -> number(12, i -> g#i == i))
