-- a product and a quotient of degree 4,000
setRandomSeed 7;
R = ZZ/32003[x];
f = sum(4000,i->random(32003)*x^i);
g = f*f;
print size(g // (f+1))
