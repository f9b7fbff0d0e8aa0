-- 3,000 tiny bases over QQ
R = QQ[x,y,z];
print sum(3000, i -> numcols gens gb ideal(x^2+i*y, y^2-z*x+1, x*y*z-i))
