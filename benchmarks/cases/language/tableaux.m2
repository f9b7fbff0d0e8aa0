-- counting standard tableaux with memoize, and permutations by descents
count = memoize(shape -> if sum shape == 0 then 1 else sum(
    select(#shape, i -> shape#i > (if i + 1 < #shape then shape#(i+1) else 0)),
    i -> count select(replace(i, shape#i - 1, shape), part -> part > 0)));
descents = p -> number(#p - 1, i -> p#i > p#(i+1));
print(sum(partitions 30, p -> (count toList p)^2) == 30!)
print sort pairs tally apply(permutations 8, descents)
