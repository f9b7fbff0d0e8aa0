-- iterated substitution in a plane map, and exact division
R = ZZ[x, y];
henon = map(R, R, {y, y^2 - 3 * x + 2});
f = x;
scan(7, i -> f = henon f);
g = henon f;
print(size g, size((g * f) // f), gcd(g * (x + y), f * (x + y)))
