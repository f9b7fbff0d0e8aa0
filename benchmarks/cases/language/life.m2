-- a hundred generations of the game of life on a torus
state = 141421;
rnd = n -> (state = state * 48271 % 2147483647; state % n);
n = 40;
board = table(n, n, (i, j) -> rnd 2);
evolve = B -> table(n, n, (i, j) -> (
    around := sum(-1..1, a -> sum(-1..1, b -> B#((i + a) % n)#((j + b) % n)));
    if around == 3 then 1 else if around == 4 then B#i#j else 0));
scan(100, k -> board = evolve board);
print sum flatten board
