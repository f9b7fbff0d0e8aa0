-- breadth-first search and union-find on a random graph
state = 271828;
rnd = n -> (state = state * 48271 % 2147483647; state % n);
n = 100000;
edges = apply(3 * n, i -> (rnd n, rnd n));
neighbours = new MutableList from (n : {});
scan(edges, (a, b) -> (neighbours#a = append(neighbours#a, b); neighbours#b = append(neighbours#b, a)));
(seen, front, rounds) = (new MutableHashTable from {0 => true}, {0}, 0);
while #front > 0 do (
    rounds += 1;
    front = flatten for v in front list for w in neighbours#v list if seen#?w then continue else (seen#w = true; w));
up = new MutableList from toList(0 ..< n);
root = v -> (while up#v != v do v = up#v = up#(up#v); v);
scan(edges, (a, b) -> up#(root a) = root b);
print(rounds, #seen, #unique apply(n, root))
