-- primaryDecomposition of a binomial ideal in eight variables
R = QQ[x_1..x_8];
I = ideal apply(5, i -> R_i * R_(i+3) - R_(i+1) * R_(i+2)) + ideal(R_0^2 * R_7 - R_3^2 * R_1);
print sort pairs tally apply(primaryDecomposition I, codim)
