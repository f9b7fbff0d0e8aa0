-- Bernoulli numbers by the triangle of Akiyama and Tanigawa, and a Farey sequence
row = apply(600, m -> 1 / (m + 1));
firsts = while #row > 1 list first(row = apply(#row - 1, j -> (j + 1) * (row#j - row#(j + 1))));
farey = sort unique flatten apply(toList(1..500), q -> apply(q, p -> p / q));
print(denominator firsts#597, #farey, farey#1000)
