-- Betti numbers of the scroll of type (4, 4, 5)
R = ZZ/101[x_0..x_15];
columns = {0, 1, 2, 3, 5, 6, 7, 8, 10, 11, 12, 13, 14};
I = minors(2, matrix {apply(columns, i -> R_i), apply(columns, i -> R_(i + 1))});
print betti res I
