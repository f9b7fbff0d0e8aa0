-- Betti numbers of the Segre embedding of P^2 x P^4
R = ZZ/101[x_1..x_15];
I = minors(2, genericMatrix(R, 3, 5));
print betti res I
