-- the radical of the anticommutator of two symmetric 3x3 matrices
R = ZZ/32003[x_1..x_12];
(A, B) = (genericSymmetricMatrix(R, x_1, 3), genericSymmetricMatrix(R, x_7, 3));
I = ideal(A * B + B * A);
J = radical I;
print(codim J, degree J)
