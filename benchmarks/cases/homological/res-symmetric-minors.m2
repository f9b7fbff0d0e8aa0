-- Betti numbers of the 3x3 minors of a symmetric 5x5 matrix, over QQ
R = QQ[x_1..x_15];
I = minors(3, genericSymmetricMatrix(R, 5));
print betti res I
